/* The C interface of throng's plug-ins.
 *
 * A library exports throng_plugin(), and is loaded with `--plugin LIB`. Units are metres and seconds. The functions are
 * called from several threads at once, and must answer from their arguments alone. Everything that the library points to
 * must last as long as the process. Libraries that were built for version 1, which has no extensions, still load. */
#ifndef THRONG_PLUGIN_H
#define THRONG_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define THRONG_ABI_VERSION 2

#ifdef _WIN32
#define THRONG_EXPORT __declspec(dllexport)
#else
#define THRONG_EXPORT __attribute__((visibility("default")))
#endif

typedef struct { double x, y; } throng_vec;

typedef struct {
    throng_vec position, velocity, facing;
    throng_vec preferred; /* The preferred velocity; zero for a velocity component. */
    throng_vec target;    /* The nearest place in its goal where its body fits. */
    double radius, preferred_speed, time, step;
    uint32_t id;
} throng_agent;

/* Offsets and points are measured from the agent. Both lists start with the nearest. */
typedef struct { throng_vec offset, velocity; double radius; } throng_neighbour;
typedef struct { throng_vec start, end, nearest; } throng_wall;

/* A number that files may give. Texts are UTF-8, and `unit` and `help` may be NULL. */
typedef struct { const char *name, *unit, *help; double default_value; } throng_attribute;

enum {
    THRONG_VELOCITY_MODEL = 1,     /* Gives the next velocity. */
    THRONG_ACCELERATION_MODEL = 2, /* Gives an acceleration. */
    THRONG_COMPONENT = 3           /* Gives the preferred velocity, and gets no neighbours or walls. */
};

typedef struct {
    uint32_t kind;
    uint32_t attribute_count;
    const char *name, *help;
    const throng_attribute *attributes;
    double largest_step; /* Of a model; 0 for any. A longer step is divided. */
    /* `values` holds the attributes, in their order. */
    void (*answer)(const double *values, const throng_agent *agent, const throng_neighbour *neighbours,
                   uint32_t neighbour_count, const throng_wall *walls, uint32_t wall_count, throng_vec *result);
} throng_element;

/* An extension sees an agent through a view, which is valid only during the call. Pass the view itself to its functions. */
typedef struct throng_view {
    throng_agent agent;
    double seconds_in_state;
    /* Any property that a profile can give, such as "max_speed"; NaN for an unknown name. */
    double (*property)(const struct throng_view *view, const char *name);
    /* A number from 0 to 1 that depends only on the run's seed, the agent and `occasion`. */
    double (*random)(const struct throng_view *view, uint64_t occasion);
    int (*is_in_state)(const struct throng_view *view, const char *name);
    int (*is_on_layer)(const struct throng_view *view, const char *name);
} throng_view;

/* An action changes its agent through an actor. The changes are made when the action has returned. */
typedef struct throng_actor {
    /* Clamps the value to the property's range. Returns 0 for an unknown name or NaN. */
    int (*set_property)(const struct throng_actor *actor, const char *name, double value);
    void (*teleport)(const struct throng_actor *actor, double x, double y);
} throng_actor;

/* A text that files must give. The name of a file arrives as a path that can be opened. */
typedef struct { const char *name, *help; int is_file; } throng_text;

/* One use of an extension in a file: its numbers and its texts in their order, and whatever `create` has stored. */
typedef struct { const double *values; const char *const *texts; void *data; } throng_setup;

/* A wall in the scene's own coordinates, solid on its left. A thin wall comes once in each direction. */
typedef struct { throng_vec start, end; } throng_segment;

/* An extension sets exactly one of the last six functions, which says what kind of element it is. */
typedef struct {
    const char *name, *help;
    uint32_t attribute_count;
    const throng_attribute *attributes;
    uint32_t text_count;
    const throng_text *texts;

    /* Optional. It runs when a scene loads, and may set `data`. It returns 0, or else refuses with a `message`. */
    int (*create)(throng_setup *setup, char *message, uint32_t message_size);
    /* Optional. It runs when no simulation uses the setup any more. */
    void (*destroy)(const throng_setup *setup);

    /* <SpatialQuery>: whether `own` can sense `other`. Its neighbours are the nearest of those that it can. */
    int (*senses)(const throng_setup *setup, const throng_view *own, const throng_view *other);
    /* <Elevation>: the height of the ground. */
    double (*height)(const throng_setup *setup, double x, double y);
    /* <VelComponent>: the waypoints between the agent and its `target`, among the walls and shut doors of its floor. It returns
     * their number, or -1 if there is no way. If the number is above `capacity`, it is called again with more room. */
    int32_t (*plan)(const throng_setup *setup, const throng_view *view, const throng_segment *walls, uint32_t wall_count,
                    throng_vec *waypoints, uint32_t capacity);
    /* <GoalSelector>: the point to head for, in the state that the agent is entering. */
    void (*select_goal)(const throng_setup *setup, const throng_view *view, throng_vec *goal);
    /* <Condition>: whether a transition is taken. */
    int (*holds)(const throng_setup *setup, const throng_view *view);
    /* <Action>: runs when the agent enters the state. */
    void (*act)(const throng_setup *setup, const throng_view *view, const throng_actor *actor);
} throng_extension;

typedef struct {
    uint32_t abi_version; /* THRONG_ABI_VERSION */
    uint32_t element_count;
    const throng_element *elements;
    uint32_t extension_count;
    const throng_extension *extensions;
} throng_library;

THRONG_EXPORT const throng_library *throng_plugin(void);

#ifdef __cplusplus
}
#endif
#endif
