/* Calls throng's own API, and prints the state hash of ten steps of `doorway`. */
#include <inttypes.h>
#include <throng.h>
#include <throng_plugin.h>
#include "check.h"

#define OK(call) CHECK((call) == THRONG_STATUS_OK)

static void refuses_mistakes(void) {
    ThrongSimulation *simulation = (ThrongSimulation *)1;
    CHECK(throng_open_text("<Project>\n<Experiment>", NULL, &simulation) == THRONG_STATUS_LOAD_FAILED && !simulation);
    CHECK(strstr(throng_error(), "unsaved.xml:2"));
    CHECK(throng_open(NULL, NULL, &simulation) == THRONG_STATUS_INVALID_ARGUMENT);
    CHECK(throng_open("\xff", NULL, &simulation) == THRONG_STATUS_INVALID_ARGUMENT);
    CHECK(throng_open("doorway", &(ThrongOptions){.time_step = NAN}, &simulation) == THRONG_STATUS_INVALID_ARGUMENT);
    CHECK(throng_step(NULL) == THRONG_STATUS_INVALID_ARGUMENT);
    throng_free(NULL);
}

static void reads_and_changes(void) {
    ThrongSimulation *simulation, *copy;
    const char *settings[] = {"Common.r=0.3"};
    ThrongOptions options = {.behavior = "behavior.xml", .time_step = 0.1, .settings = settings, .setting_count = 1};
    OK(throng_open("scene.xml", &options, &simulation));

    ThrongAgent agents[4] = {{.id = 77}};
    size_t count;
    CHECK(throng_agents(simulation, agents, 1, &count) == THRONG_STATUS_ARRAY_TOO_SHORT && count == 2 && agents[0].id == 77);
    uint32_t ids[2];
    ThrongNewAgent bad[] = {{.position = {0, -5}}, {.position = {6.9, 1.5}}}, good = {.position = {-1, 2}};
    CHECK(throng_add(simulation, bad, 2, ids) == THRONG_STATUS_INVALID_ARGUMENT);
    OK(throng_add(simulation, &good, 1, ids));
    OK(throng_agents(simulation, agents, 4, &count));
    CHECK(count == 3 && ids[0] == 2 && agents[1].position[0] == 3 && agents[1].label == 3 && NEAR(agents[1].radius, 0.3));

    ThrongEcho echoes[2];
    OK(throng_scan(simulation, 2, &(ThrongLidar){2, 2 * acos(-1), 10, 0}, echoes));
    CHECK(NEAR(echoes[0].range, 2) && echoes[0].hit == THRONG_WALL && NEAR(echoes[1].range, 1.7) && echoes[1].hit == 0);
    OK(throng_nearest(simulation, 2, 10, 1, ids, 2, &count));
    CHECK(count == 1 && ids[0] == 0);
    OK(throng_walls(simulation, NULL, 0, &count));
    CHECK(count == 5);

    CHECK(throng_fire(simulation, "stop") == THRONG_STATUS_NOT_FOUND && strstr(throng_error(), "go"));
    CHECK(throng_drive_velocity(simulation, 2, 0, 0, 9) == THRONG_STATUS_INVALID_ARGUMENT);
    OK(throng_fire(simulation, "go"));
    OK(throng_drive_wheels(simulation, 2, -1, 0, THRONG_UNSEEN));
    OK(throng_prefer(simulation, (uint32_t[]){1}, (double[]){0, -1}, 1));
    OK(throng_step(simulation));
    ThrongEvent events[8];
    char text[4096];
    OK(throng_events(simulation, events, 8, &count));
    OK(throng_event_name(simulation, 1, text, sizeof text, NULL));
    CHECK(count == 5 && events[0].kind == THRONG_EVENT_KIND_ENTERED && !strcmp(text, "start"));
    OK(throng_state_name(simulation, events[2].value, text, sizeof text, NULL));
    CHECK(events[2].kind == THRONG_EVENT_KIND_CHANGED_STATE && !strcmp(text, "Walk"));

    double positions[2][9];
    OK(throng_copy(simulation, &copy));
    for (int round = 0; round < 2; round++) {
        OK(throng_restore(simulation, copy));
        for (int step = 0; step < 9; step++) OK(throng_step(simulation));
        OK(throng_positions(simulation, positions[round], 3, NULL));
    }
    CHECK(!memcmp(positions[0], positions[1], sizeof *positions));
    CHECK(NEAR(positions[0][1], 3) && NEAR(positions[0][4], 1) && NEAR(positions[0][6], -2));
    OK(throng_remove(simulation, (uint32_t[]){1}, 1));
    CHECK(throng_release(simulation, 1) == THRONG_STATUS_NOT_FOUND);
    OK(throng_summary(simulation, text, sizeof text, &count));
    CHECK(count == strlen(text) + 1 && strstr(text, "\"steps\":10"));
    throng_free(copy);
    throng_free(simulation);
}

int main(void) {
    refuses_mistakes();
    reads_and_changes();
    ThrongSimulation *simulation;
    uint64_t hash;
    OK(throng_open("doorway", NULL, &simulation));
    for (int step = 0; step < 10; step++) OK(throng_step(simulation));
    OK(throng_state_hash(simulation, &hash));
    printf("%" PRIu64, hash);
    throng_free(simulation);
    return 0;
}
