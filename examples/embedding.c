/* A player walks through a crowd that is leaving a hall.
 *
 *     cargo build --release -p throng-c
 *     cc -Iinclude examples/embedding.c -Ltarget/release -lthrong_c -o embedding
 *     LD_LIBRARY_PATH=target/release ./embedding */
#include <stdio.h>
#include <stdlib.h>
#include <throng.h>

static void check(ThrongStatus status) {
    if (status != THRONG_STATUS_OK) {
        fprintf(stderr, "%s\n", throng_error());
        exit(1);
    }
}

int main(void) {
    ThrongSimulation *simulation;
    ThrongOptions options = {.model = "walker", .seed = 7};
    check(throng_open("doorway", &options, &simulation));

    uint32_t player;
    check(throng_add(simulation, &(ThrongNewAgent){.position = {-2, 6}}, 1, &player));
    for (int step = 1; step <= 100; step++) {
        check(throng_drive_pose(simulation, player, -2, 6 - 0.1 * step, -1.57, THRONG_AVOIDED));
        check(throng_step(simulation));
    }

    size_t count;
    check(throng_agents(simulation, NULL, 0, &count));
    ThrongAgent *agents = malloc(count * sizeof *agents);
    check(throng_agents(simulation, agents, count, NULL));
    printf("%zu agents; the last is at (%.1f, %.1f)\n", count, agents[count - 1].position[0], agents[count - 1].position[1]);
    free(agents);
    throng_free(simulation);
    return 0;
}
