#include "game.h"

#include <io.h>
#include <string.h>

#include "actor.h"
#include "frames.h"
#include "options.h"

enum { FIRST_LEVEL = 309, DARKCUBE_LEVEL = 300, NO_LEVEL = -1, NO_CHECKPOINT = -1, NO_PRISM = -1 };
enum { LOADING_FRAMES = 8, RETRY_PAUSE_FRAMES = 4, SPAWN_HEIGHT = 4, RESPAWN_HEIGHT = 1, DEADLY_DROP = 3 };

static Scene scene = {.ui.screen = SCREEN_MENU, .level.id = NO_LEVEL};
static Actor player = {.cube = &scene.cube};
static Actor darkcube = {.cube = &scene.other_cube, .is_other_cube = true};

static int level_id = FIRST_LEVEL, ticks_played, ticks_to_prism = NO_PRISM;
static bool in_level;
static Point respawn_origin;

static void press_only(int key) {
    memset(scene.keyboard, 0, KEYBOARD_SIZE);
    scene.keyboard[KEY_PRIVATE - KEYBOARD] = 1;
    if (key) scene.keyboard[key - KEYBOARD] = 1;
}

static int key_for(int direction) {
    static const int KEYS[] = {[NORTH_EAST] = KEY_W, [SOUTH_WEST] = KEY_S, [NORTH_WEST] = KEY_A,
                               [SOUTH_EAST] = KEY_D};
    return KEYS[direction];
}

static void move_darkcube(void) {
    while (!darkcube.busy) {
        Command command = {DO_STOP, 1}; /* once its script is over */
        next_command(&darkcube.script, &command);
        begin_command(&darkcube, command);
    }
    act_one_tick(&darkcube, false);
}

static void count_edge_time(World *world) {
    world->edging = scene.cube.balance_time > 0;
    if (!world->edging) return;
    world->edge_time = scene.cube.balance_time;
    world->total_edge_time++;
}

static void play_tick(void) {
    bool collects_prism = ticks_to_prism == 0;
    if (ticks_to_prism != NO_PRISM) ticks_to_prism--;

    scene.ui = (Interface){.screen = SCREEN_LEVEL};
    scene.level.id = level_id;
    scene.world.tick++;
    scene.world.timer++;
    scene.world.prisms += collects_prism;
    act_one_tick(&player, collects_prism);
    if (level_id == DARKCUBE_LEVEL) move_darkcube();
    count_edge_time(&scene.world);
    press_only(key_for(player.held_direction));

    Tick tick = {.scene = scene, .rolling = player.rolled, .other_rolling = darkcube.rolled};
    Eligible eligible = {.cube = player.plain_ticks > 1, .other_cube = darkcube.plain_ticks > 1};
    tick.injected = inject_fault(++ticks_played, eligible, &scene, &tick.scene);
    tick.garbage = inject_garbage(&scene, &tick.scene);
    show_tick(ticks_played, tick);
    if (ticks_played == options.ticks) finish_frames();
}

static void perform(Command command) {
    begin_command(&player, command);
    while (player.busy) play_tick();
}

static void show_screen(int screen, int frames, int key) {
    if (screen != scene.ui.screen) scene.ui = (Interface){.screen = screen};
    press_only(key);
    for (int frame = 0; frame < frames; frame++) {
        if (screen == SCREEN_CLEAR) scene.cube.finish_animation++;
        show_frame_without_tick(&scene);
        scene.ui.animation++;
    }
}

static void show_menu(int frames) {
    in_level = false;
    scene.level.id = NO_LEVEL;
    show_screen(SCREEN_MENU, frames, KEY_W);
}

static void show_pause(int frames) {
    hold_key(&player, 0);
    show_screen(SCREEN_PAUSED, frames, KEY_ESCAPE);
}

static void remember_checkpoint(void) {
    World *world = &scene.world;
    world->at_checkpoint.steps_since_last_prism = scene.cube.steps_since_last_prism;
    world->at_checkpoint.total_steps = scene.cube.total_steps;
    world->at_checkpoint.size = scene.cube.size;
    world->at_checkpoint.prisms = world->prisms;
    respawn_origin = player.origin;
}

static void drop_from(int blocks) {
    player.origin.z += blocks * BLOCK;
    perform((Command){DO_FALL, blocks});
}

static void reset_level(void) {
    bool has_darkcube = level_id == DARKCUBE_LEVEL;
    scene.world = (World){
        .tick = scene.world.tick,
        .junk_above_edging = {0x00, 0x2C, 0x22},
        .checkpoint = NO_CHECKPOINT,
    };
    scene.level.prisms = has_darkcube ? 3 : 5;
    ticks_to_prism = NO_PRISM;
    place_actor(&player, (Point){(has_darkcube ? 7 : 3) * BLOCK, 22 * BLOCK, BLOCK}, NORMAL_SIZE);
    remember_checkpoint();
    darkcube.script.next = 0;
    place_actor(&darkcube, (Point){9 * BLOCK, 20 * BLOCK, BLOCK}, NORMAL_SIZE);
    if (!has_darkcube) scene.other_cube = (Cube){0};
}

static void start_level(int id) {
    level_id = id;
    scene.level.id = NO_LEVEL;
    show_screen(SCREEN_LOADING, LOADING_FRAMES / 2, 0);
    reset_level();
    show_screen(SCREEN_LOADING, LOADING_FRAMES / 2, 0);
    in_level = true;
    scene.cube.falling_from_spawn = 1;
    drop_from(SPAWN_HEIGHT);
    scene.cube.falling_from_spawn = 0;
}

static void die(void) {
    World *world = &scene.world;
    perform((Command){DO_FALL, DEADLY_DROP});
    world->deaths++;
    world->prisms = world->at_checkpoint.prisms;
    place_actor(&player, respawn_origin, world->at_checkpoint.size);
    scene.cube.steps_since_last_prism = world->at_checkpoint.steps_since_last_prism;
    scene.cube.total_steps = world->at_checkpoint.total_steps;
    drop_from(RESPAWN_HEIGHT);
}

static void clear_level(int frames) {
    perform((Command){DO_STOP, 1});
    in_level = false;
    scene.world.level_clear = 1;
    scene.world.final_time = scene.world.timer - scene.world.total_edge_time;
    show_screen(SCREEN_CLEAR, frames, KEY_ENTER);
}

static void obey(Command command) {
    bool needs_level = command.verb != DO_MENU && command.verb != DO_LEVEL && command.verb != DO_RETRY;
    if (needs_level && !in_level) start_level(level_id);

    switch (command.verb) {
    case DO_MENU: show_menu(command.amount); break;
    case DO_LEVEL: start_level(command.amount); break;
    case DO_PAUSE: show_pause(command.amount); break;
    case DO_CLEAR: clear_level(command.amount); break;
    case DO_DIE: die(); break;
    case DO_PRISM: ticks_to_prism = command.amount; break;
    case DO_CHECKPOINT:
        scene.world.checkpoint++;
        remember_checkpoint();
        break;
    case DO_RETRY:
        if (in_level) show_pause(RETRY_PAUSE_FRAMES);
        start_level(level_id);
        break;
    default: perform(command); break;
    }
}

void play(Script player_script, Script dark_script) {
    player.script = player_script;
    darkcube.script = dark_script;
    if (options.early_signature) sign_cube(&scene.cube, NORMAL_SIZE);
    start_frames(&scene);
    while (options.wait_for && _waccess(options.wait_for, 0) != 0) show_menu(1);
    for (Command command; next_command(&player.script, &command);) obey(command);
    finish_frames();
}
