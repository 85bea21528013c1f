#include "heap.h"

#include <string.h>
#include <windows.h>

#include "layout.h"
#include "options.h"
#include "system.h"

enum { REGION_SIZE = 0x4000, OFFSET_IN_REGION = 0x1D8, DECOY_POINTER = WORLD_POINTER - 0x1230 };

/* Stretches the image past the offsets of the game's static variables. */
static uint8_t static_data[3 << 20];

/* Regions rather than objects, so that a search of the image finds no unintended pointer to the world. */
static uint8_t *regions[OBJECT_COUNT], *retired_regions[OBJECT_COUNT];
static uint32_t chance;

uint8_t *object_address(Object object) { return regions[object] + OFFSET_IN_REGION; }

uint8_t *static_address(int offset) {
    uintptr_t index = (uintptr_t)GetModuleHandleW(NULL) + offset + options.shift - (uintptr_t)static_data;
    if (index > sizeof static_data - KEYBOARD_SIZE) fail("out of the image", "--shift");
    return static_data + index;
}

static volatile uint32_t *static_word(int offset) { return (volatile uint32_t *)static_address(offset); }
static uint32_t pointer_to(Object object) { return (uintptr_t)object_address(object); }
static volatile World *live_world(void) { return (volatile World *)object_address(WORLD_OBJECT); }

static uint8_t *allocate_region(void) {
    DWORD kind = MEM_RESERVE | MEM_COMMIT | (options.high ? MEM_TOP_DOWN : 0);
    uint8_t *region = VirtualAlloc(NULL, REGION_SIZE, kind, PAGE_READWRITE);
    if (!region) fail("out of memory", "VirtualAlloc");
    if (options.high && (uintptr_t)region < 0x80000000u) fail("no address above 2 GiB is free", "--high");
    return region;
}

void create_objects(void) {
    if (options.shift % 4) fail("not a multiple of 4", "--shift");
    chance = options.seed;
    for (Object object = 0; object < OBJECT_COUNT; object++) regions[object] = allocate_region();
    /* A reader that takes pointers to be 8 bytes long gets nowhere. */
    *static_word(LEVEL_POINTER + 4) = 0x5EEDF00D;
    *static_word(WORLD_POINTER + 4) = 0xDEADBEEF;
    *static_word(INTERFACE_POINTER + 4) = 0x0BADCAFE;
}

static void point_to_world(uint32_t address) {
    *static_word(WORLD_POINTER) = address;
    if (options.decoy) *static_word(DECOY_POINTER) = address;
}

void link_objects(void) {
    live_world()->cube = pointer_to(CUBE_OBJECT);
    live_world()->other_cube = pointer_to(OTHER_OBJECT);
    *static_word(INTERFACE_POINTER) = pointer_to(INTERFACE_OBJECT);
    *static_word(LEVEL_POINTER) = pointer_to(LEVEL_OBJECT);
    point_to_world(pointer_to(WORLD_OBJECT));
}

void unlink_level_objects(void) {
    point_to_world(0);
    *static_word(LEVEL_POINTER) = 0;
}

static void fill_with_junk(uint8_t *region) {
    for (int i = 0; i < REGION_SIZE / 4; i++) ((uint32_t *)region)[i] = random_word(&chance);
}

void move_objects(void) {
    static int moves;
    uint8_t *old_regions[OBJECT_COUNT];
    for (Object object = 0; object < OBJECT_COUNT; object++) {
        old_regions[object] = regions[object];
        regions[object] = memcpy(allocate_region(), old_regions[object], REGION_SIZE);
    }
    link_objects();

    /* A stale pointer meets junk after one move and unmapped memory after the next. */
    bool leaves_junk = ++moves % 2;
    for (Object object = 0; object < OBJECT_COUNT; object++) {
        if (leaves_junk) {
            fill_with_junk(retired_regions[object] = old_regions[object]);
        } else {
            VirtualFree(old_regions[object], 0, MEM_RELEASE);
            VirtualFree(retired_regions[object], 0, MEM_RELEASE);
        }
    }
}

void scramble_a_pointer(void) {
    volatile uint32_t *const pointers[] = {
        static_word(WORLD_POINTER), static_word(LEVEL_POINTER), static_word(INTERFACE_POINTER),
        &live_world()->cube, &live_world()->other_cube,
    };
    const uint32_t targets[] = {
        0, 1, 0xFFFFFFFC, random_word(&chance),
        (uintptr_t)GetModuleHandleW(NULL),                 /* readable, but no object */
        (uintptr_t)regions[CUBE_OBJECT] + REGION_SIZE - 8, /* readable only in part */
    };
    uint32_t target = targets[random_word(&chance) % COUNT_OF(targets)];
    *pointers[random_word(&chance) % COUNT_OF(pointers)] = target;
}
