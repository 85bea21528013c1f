#include "game.h"

#include <string.h>

#include "actor.h"
#include "options.h"
#include "space.h"
#include "system.h"
#include "terrain.h"
#include "things.h"

enum { FIRST_LEVEL = 309, DARKCUBE_LEVEL = 300, CREDITS_LEVEL = 1, NO_LEVEL = -1, NO_PRISM = -1 };
enum { LOADING_FRAMES = 8, SHORT_PAUSE_FRAMES = 4, CLEAR_FRAMES = 12, SPAWN_HEIGHT = 4, RESPAWN_HEIGHT = 1 };
/* Invented: */
enum { SPAWN_TICKS = 11, RESPAWN_TICKS = 5, DEADLY_FALL_TICKS = 20, LONGEST_UNCREDITED_EDGE = 10 };
enum { PRISMS_FOR_FREE_PLAY = 9999 };

static Scene scene = {.ui.screen = SCREEN_MENU, .level.id = NO_LEVEL};
static Actor player = {.body.cube = &scene.cube};
static Actor darkcube = {.body = {.cube = &scene.other_cube, .is_other_cube = true}};
static const Output *output;

static int level_id = FIRST_LEVEL, play_screen = SCREEN_LEVEL, ticks_played, ticks_to_prism = NO_PRISM;
static bool in_level, touched_prism;
static Point respawn_origin;

static void press_only(int key) {
    memset(scene.keyboard, 0, KEYBOARD_SIZE);
    scene.keyboard[KEY_PRIVATE - KEYBOARD] = 1;
    if (key) scene.keyboard[key - KEYBOARD] = 1;
}

static void show_direction_keys(void) {
    static const int KEYS[][SOUTH_EAST + 1] = {
        [WASD] = {[NORTH_EAST] = KEY_W, [SOUTH_WEST] = KEY_S, [NORTH_WEST] = KEY_A, [SOUTH_EAST] = KEY_D},
        [ARROWS] = {[NORTH_EAST] = KEY_UP, [SOUTH_WEST] = KEY_DOWN, [NORTH_WEST] = KEY_LEFT, [SOUTH_EAST] = KEY_RIGHT},
        [PAD] = {0},
    };
    const int *keys = KEYS[play_screen == SCREEN_LEVEL ? options.device : PAD]; /* the credits play themselves */
    press_only(player.key_is_unseen ? 0 : keys[player.key]);
    if (keys[player.older_key]) scene.keyboard[keys[player.older_key] - KEYBOARD] = 1;
}

static void move_darkcube(void) {
    while (!darkcube.busy) {
        Command command = {.verb = DO_STOP, .amount = 1}; /* once its script is over */
        next_command(&darkcube.script, &command);
        begin_command(&darkcube, command);
    }
    act_one_tick(&darkcube, false);
}

static void count_edge_time(World *world) {
    const Body *body = &player.body;
    bool edging = body->move == BALANCE || body->on_wall ||
                  (options.climbs_show_edging && body->step == CLIMB_FIRST_HALF);
    if (edging)
        world->edge_time = world->edging ? world->edge_time + 1 : 1;
    else if (world->edging && world->edge_time > LONGEST_UNCREDITED_EDGE)
        world->total_edge_time += world->edge_time;
    world->edging = edging;
}

/* Moves the world's count of prisms and the cubes. True if the count moved. */
static bool move_cubes(void) {
    bool touched_before = touched_prism;
    touched_prism = ticks_to_prism == 0;
    if (ticks_to_prism != NO_PRISM) ticks_to_prism--;

    bool counted = options.prism_count == COUNT_AFTER ? touched_before : touched_prism;
    scene.world.prisms += counted;
    act_one_tick(&player, options.prism_count == COUNT_BEFORE ? touched_before : touched_prism);
    if (level_id == DARKCUBE_LEVEL && !options.has_map) move_darkcube();
    return counted;
}

static void remember_checkpoint(void) {
    World *world = &scene.world;
    world->at_checkpoint.steps_since_last_prism = scene.cube.steps_since_last_prism;
    world->at_checkpoint.total_steps = scene.cube.total_steps;
    world->at_checkpoint.size = scene.cube.size;
    world->at_checkpoint.prisms = world->prisms;
    respawn_origin = player.body.origin;
}

static void restore_counts(void) {
    World *world = &scene.world;
    touched_prism = false;
    world->edging = 0;
    world->prisms = world->at_checkpoint.prisms;
    scene.cube.steps_since_last_prism = world->at_checkpoint.steps_since_last_prism;
    scene.cube.total_steps = world->at_checkpoint.total_steps;
}

static void respawn_on_map(void) {
    place_body(&player.body, respawn_place(&scene.world), scene.world.at_checkpoint.size);
    restore_counts();
    restore_prisms();
    reset_terrain();
    note_event("respawn");
}

/* All that comes before the cube's own update. */
static void update_map(void) {
    if (player.body.is_dead) {
        scene.world.deaths++;
        respawn_on_map();
    }
    carry_cube(&player.body);
    Touched touched = touch_things(&player.body, &scene.world);
    if (touched.prism) ticks_to_prism = 0;
    if (touched.checkpoint) remember_checkpoint();
}

/* True if the world's count of prisms moved. */
static bool update_level(void) {
    scene.world.timer++;
    if (options.has_map) update_map();
    bool counted_prism = move_cubes();
    count_edge_time(&scene.world);
    return counted_prism;
}

/* Keys do not change within a frame, so a second update waits for a frame in the middle of a word. */
static bool updates_again(void) {
    static int frames_since;
    if (!options.two_updates_every || ++frames_since < options.two_updates_every) return false;
    if (!player.busy || player.second_part) return false;
    frames_since = 0;
    return true;
}

static void play_tick(void) {
    scene.ui = (Interface){.screen = play_screen};
    scene.level.id = level_id;
    scene.world.tick++;
    bool counted_prism = update_level();
    if (updates_again()) {
        update_level();
        player.body.quirk = "two-updates";
        player.plain_ticks = darkcube.plain_ticks = 0;
    }
    if (options.hidden_fields) scene.world.secret_climbing = player.body.step != FLAT;
    show_direction_keys();

    Tick tick = {.scene = scene, .player = player, .darkcube = darkcube, .events = take_events()};
    Eligible eligible = {
        .cube = can_take_fault(&player) && !counted_prism && play_screen == SCREEN_LEVEL,
        .other_cube = can_take_fault(&darkcube),
    };
    tick.injected = inject_fault(++ticks_played, eligible, &scene, &tick.scene);
    tick.garbage = inject_garbage(&scene, &tick.scene);
    output->show_tick(ticks_played, tick);
    if (ticks_played == options.ticks) output->finish();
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
        output->show_frame_without_tick(&scene);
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

static void drop_from(int blocks, int ticks) {
    player.body.origin.z += blocks * BLOCK;
    perform((Command){DO_FALL, blocks, ticks});
}

static void reset_map(void) {
    scene.level.prisms = map.prism_count;
    place_actor(&player, respawn_place(&scene.world), NORMAL_SIZE);
    remember_checkpoint();
    reset_platforms();
    reset_things();
    reset_terrain();
    take_events(); /* a respawn just before a retry was never shown */
    note_event("spawn");
}

static void reset_level(void) {
    scene.world = (World){
        .tick = scene.world.tick,
        .junk_above_edging = {0x00, 0x2C, 0x22},
        .checkpoint = NO_CHECKPOINT,
    };
    ticks_to_prism = NO_PRISM;
    touched_prism = false;
    if (options.has_map) {
        reset_map();
        return;
    }
    bool has_darkcube = level_id == DARKCUBE_LEVEL;
    scene.level.prisms = player.script.has_free_play ? PRISMS_FOR_FREE_PLAY : has_darkcube ? 3 : 5;
    place_actor(&player, (Point){(has_darkcube ? 7 : 3) * BLOCK, 22 * BLOCK, BLOCK}, NORMAL_SIZE);
    remember_checkpoint();
    restart_script(&darkcube.script);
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
    if (options.has_map) return; /* the map makes it fall, while the script plays */
    drop_from(SPAWN_HEIGHT, SPAWN_TICKS);
    scene.cube.falling_from_spawn = 0;
}

static void respawn(void) {
    if (options.has_map) {
        respawn_on_map();
        return;
    }
    place_actor(&player, respawn_origin, scene.world.at_checkpoint.size);
    restore_counts();
    drop_from(RESPAWN_HEIGHT, RESPAWN_TICKS);
}

static void die(void) {
    if (player.body.in_step) perform((Command){.verb = DO_COAST});
    perform((Command){DO_FALL, player.body.origin.z / BLOCK - DEADLY_Z, DEADLY_FALL_TICKS});
    scene.world.deaths++;
    respawn();
}

static void show_credits(int steps) {
    int interrupted_level = level_id;
    play_screen = FIRST_CREDITS_SCREEN;
    start_level(CREDITS_LEVEL);
    for (; play_screen <= LAST_CREDITS_SCREEN; play_screen++) perform((Command){.verb = DO_ROLL, .amount = steps});
    play_screen = SCREEN_LEVEL;
    level_id = interrupted_level;
    in_level = false;
}

static void show_clear(int frames) {
    in_level = false;
    scene.world.level_clear = 1;
    scene.world.final_time = scene.world.timer - scene.world.total_edge_time;
    show_screen(SCREEN_CLEAR, frames, KEY_ENTER);
}

static void obey(Command command) {
    bool needs_level = command.verb != DO_MENU && command.verb != DO_LEVEL && command.verb != DO_RETRY &&
                       command.verb != DO_CREDITS;
    if (needs_level && !in_level) start_level(level_id);

    switch (command.verb) {
    case DO_MENU: show_menu(command.amount); break;
    case DO_LEVEL: start_level(command.amount); break;
    case DO_PAUSE: show_pause(command.amount); break;
    case DO_CREDITS: show_credits(command.amount); break;
    case DO_DIE: die(); break;
    case DO_PRISM: ticks_to_prism = command.amount; break;
    case DO_CLEAR:
        perform((Command){.verb = DO_COAST});
        show_clear(command.amount);
        break;
    case DO_CHECKPOINT:
        scene.world.checkpoint++;
        remember_checkpoint();
        break;
    case DO_LAST_CHECKPOINT:
        show_pause(SHORT_PAUSE_FRAMES);
        respawn();
        break;
    case DO_RETRY:
        if (in_level) show_pause(SHORT_PAUSE_FRAMES);
        start_level(level_id);
        break;
    default:
        perform(command);
        if (player.body.at_exit) show_clear(CLEAR_FRAMES);
    }
}

void play(const Output *chosen_output, Script player_script, Script dark_script) {
    output = chosen_output;
    if (options.has_map) level_id = map.id;
    player.script = player_script;
    darkcube.script = dark_script;
    if (options.early_signature) sign_cube(&scene.cube, NORMAL_SIZE);
    output->start(&scene);
    while (options.wait_for && !file_exists(options.wait_for)) show_menu(1);
    for (Command command; next_command(&player.script, &command);) obey(command);
    output->finish();
}
