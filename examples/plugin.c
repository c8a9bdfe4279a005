/* A model and a velocity component in C.
 *
 *     cc -shared -fPIC -Iinclude examples/plugin.c -o plugin.so -lm
 *     throng circle --plugin ./plugin.so --model shy */
#include <math.h>
#include <throng_plugin.h>

/* Walks as it wants to, but veers right of those who are near. */
static void shy(const double *values, const throng_agent *agent, const throng_neighbour *neighbours,
                uint32_t neighbour_count, const throng_wall *walls, uint32_t wall_count, throng_vec *result) {
    (void)walls, (void)wall_count;
    *result = agent->preferred;
    for (uint32_t i = 0; i < neighbour_count; i++) {
        throng_vec offset = neighbours[i].offset;
        double distance = hypot(offset.x, offset.y), gap = distance - agent->radius - neighbours[i].radius;
        double push = fmax(0.0, 1.0 - gap / values[0]) / distance;
        result->x += (0.5 * offset.y - offset.x) * push;
        result->y -= (0.5 * offset.x + offset.y) * push;
    }
}

/* Circles its goal anticlockwise. */
static void orbit(const double *values, const throng_agent *agent, const throng_neighbour *neighbours,
                  uint32_t neighbour_count, const throng_wall *walls, uint32_t wall_count, throng_vec *result) {
    (void)neighbours, (void)neighbour_count, (void)walls, (void)wall_count;
    double x = agent->position.x - agent->target.x, y = agent->position.y - agent->target.y;
    double heading = atan2(y, x) + atan2(1.0, values[0] - hypot(x, y));
    *result = (throng_vec){cos(heading) * agent->preferred_speed, sin(heading) * agent->preferred_speed};
}

static const throng_attribute shy_attributes[] = {{"comfort", "m", "The gap at which it starts to veer", 0.8}};
static const throng_attribute orbit_attributes[] = {{"radius", "m", "Radius of the orbit", 3.0}};

static const throng_element elements[] = {
    {THRONG_VELOCITY_MODEL, 1, "shy", "Veers right of those who are near", shy_attributes, 0.1, shy},
    {THRONG_COMPONENT, 1, "orbit", "Circles its goal", orbit_attributes, 0.0, orbit},
};

const throng_library *throng_plugin(void) {
    static const throng_library library = {THRONG_ABI_VERSION, 2, elements, 0, 0};
    return &library;
}
