/* The game's objects, byte for byte. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { LEVEL_POINTER = 0x1F9040, WORLD_POINTER = 0x1F9064, INTERFACE_POINTER = 0x1F9080 };

/* One byte a key. Offsets are from the start of the image. */
enum {
    KEYBOARD = 0x1F8BD0,
    KEYBOARD_SIZE = 0x100,
    KEY_ENTER = 0x1F8BDD,
    KEY_ESCAPE = 0x1F8BEB,
    KEY_LEFT = 0x1F8BF5,
    KEY_UP,
    KEY_RIGHT,
    KEY_DOWN,
    KEY_A = 0x1F8C11,
    KEY_D = 0x1F8C14,
    KEY_PRIVATE = 0x1F8C18, /* no key of the game's, so it must never reach a recording */
    KEY_S = 0x1F8C23,
    KEY_W = 0x1F8C27,
};

enum { STANDING = 0, MOVING = 1, CLIMBING = 2, FALLING = 3, THROWN = 4, SHRINKING = 6, GROWING = 7 };
enum { NORTH_EAST = 1, SOUTH_WEST, NORTH_WEST, SOUTH_EAST, CLIMBING_DIRECTIONS = 4 };
enum { SCREEN_MENU = 4, SCREEN_LOADING = 16, SCREEN_LEVEL, SCREEN_PAUSED, SCREEN_CLEAR };
enum { FIRST_CREDITS_SCREEN = 20, LAST_CREDITS_SCREEN = 22 };
enum { NO_CHECKPOINT = -1, DEADLY_Z = -20 };
enum { NORMAL_SIZE = 1, MINI_SIZE = 3, BLOCK = 30, FULL_RENDER_SIZE = 4096 };

typedef struct {
    int32_t x, y, z;
} Point;

#define UNKNOWN(from, to) uint8_t unknown_##from[(to) - (from)]

typedef struct {
    UNKNOWN(0x0, 0x4);
    int32_t action, last_action, direction, last_direction;
    int16_t step_progress;
    UNKNOWN(0x16, 0x28);
    Point block, block_copy;
    UNKNOWN(0x40, 0x4C);
    Point position;
    UNKNOWN(0x58, 0x60);
    int32_t fall_speed;
    UNKNOWN(0x64, 0x70);
    Point corners[8], push_corners[8];
    UNKNOWN(0x130, 0x134);
    int32_t render_size, size, step_length, angle, angle_speed, speed, start_speed;
    UNKNOWN(0x150, 0x158);
    int32_t secret_turns; /* made up, for --hidden-fields */
    UNKNOWN(0x15C, 0x160);
    int32_t steps_since_last_prism, total_steps, prism_boost_timer;
    UNKNOWN(0x16C, 0x184);
    int32_t input_axis, input_direction;
    UNKNOWN(0x18C, 0x194);
    int32_t gravity;
    UNKNOWN(0x198, 0x1A0);
    int32_t finish_animation;
    UNKNOWN(0x1A4, 0x1A8);
    int32_t balance_time;
    UNKNOWN(0x1AC, 0x1B4);
    int32_t climb_time;
    UNKNOWN(0x1B8, 0x1C1);
    uint8_t falling_from_spawn;
    UNKNOWN(0x1C2, 0x1C4);
} Cube;

typedef struct {
    UNKNOWN(0x0, 0x4);
    int32_t tick;
    UNKNOWN(0x8, 0x34);
    uint32_t cube, other_cube;
    UNKNOWN(0x3C, 0x6C);
    uint8_t edging, junk_above_edging[3];
    UNKNOWN(0x70, 0x78);
    int32_t edge_time;
    UNKNOWN(0x7C, 0xA1);
    uint8_t secret_climbing; /* made up, for --hidden-fields */
    UNKNOWN(0xA2, 0xB5);
    uint8_t level_clear;
    UNKNOWN(0xB6, 0x104);
    int32_t deaths, total_edge_time, timer, final_time;
    UNKNOWN(0x114, 0x11C);
    int32_t prisms, checkpoint;
    struct {
        int32_t steps_since_last_prism, total_steps, size, prisms;
    } at_checkpoint;
} World;

typedef struct {
    UNKNOWN(0x0, 0x30);
    int32_t prisms;
    UNKNOWN(0x34, 0x78);
    int32_t id;
} Level;

typedef struct {
    UNKNOWN(0x0, 0x4C);
    int32_t animation; /* invented, so that every screen without ticks has something that changes */
    int32_t screen;
} Interface;

/* All that a reader can see. The game works on a private copy and publishes it once a frame. */
typedef struct {
    Interface ui;
    Level level;
    uint8_t keyboard[KEYBOARD_SIZE];
    World world;
    Cube cube, other_cube;
} Scene;

#define LIES_AT(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #type "." #field)
LIES_AT(Cube, step_progress, 0x14);
LIES_AT(Cube, position, 0x4C);
LIES_AT(Cube, push_corners, 0xD0);
LIES_AT(Cube, speed, 0x148);
LIES_AT(Cube, prism_boost_timer, 0x168);
LIES_AT(Cube, falling_from_spawn, 0x1C1);
LIES_AT(World, edging, 0x6C);
LIES_AT(World, timer, 0x10C);
LIES_AT(World, at_checkpoint.prisms, 0x130);
LIES_AT(Level, id, 0x78);
LIES_AT(Interface, screen, 0x50);
