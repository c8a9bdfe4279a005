/* The C interface of throng. It is generated from crates/c, and docs/c.md explains it.
 *
 * Units are metres, seconds and radians, with z up. Texts are UTF-8. Each pointer is NULL, or valid for what it names.
 * A function that fills an array takes its `capacity`, and writes the number of items to `count` unless that is NULL.
 * A NULL array with a capacity of 0 only asks for that number. A text is filled likewise, and its `size` counts the NUL. */

#ifndef THRONG_H
#define THRONG_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// This id stands for a wall, where a ray or a body has met one.
#define THRONG_WALL -2

// This id stands for nothing, where a ray has met nothing.
#define THRONG_NOTHING -1

// The others do all the avoiding, and the driven agent pushes aside any that it still meets.
#define THRONG_AVOIDED 0

// The others expect the driven agent to do its share of the avoiding.
#define THRONG_SHARED 1

// The others do not see the driven agent.
#define THRONG_UNSEEN 2

// A status says whether a call succeeded. One that fails changes nothing, and sets the text of `throng_error`.
typedef enum ThrongStatus {
  THRONG_STATUS_OK = 0,
  // A pointer is null, a text is not UTF-8, or a number, place or option cannot be used.
  THRONG_STATUS_INVALID_ARGUMENT = 1,
  // A scene or a plug-in cannot be loaded.
  THRONG_STATUS_LOAD_FAILED = 2,
  // The scene has no such agent, or nothing of that name.
  THRONG_STATUS_NOT_FOUND = 3,
  // The caller's array is too short. The count that it needs has been written, and the array has not.
  THRONG_STATUS_ARRAY_TOO_SHORT = 4,
  // Only a crowd can do that.
  THRONG_STATUS_UNSUPPORTED = 5,
  // throng itself has failed. The handle can now only be restored from a copy, or freed.
  THRONG_STATUS_BROKEN = 6,
} ThrongStatus;

typedef enum ThrongEventKind {
  THRONG_EVENT_KIND_ENTERED = 0,
  THRONG_EVENT_KIND_LEFT = 1,
  // `value` is the new state.
  THRONG_EVENT_KIND_CHANGED_STATE = 2,
  // A driven agent has touched the agent with the id `value`, or THRONG_WALL.
  THRONG_EVENT_KIND_TOUCHED = 3,
  // An event of the scene has fired, or a door has moved. `throng_event_name` says which.
  THRONG_EVENT_KIND_FIRED = 4,
} ThrongEventKind;

// A simulation is a running crowd, flock or road. One thread at a time may change it.
typedef struct ThrongSimulation ThrongSimulation;

// These choices outrank a scene's own. A field that is 0 or NULL changes nothing, so start from `{0}`.
typedef struct ThrongOptions {
  // The pedestrian model, by a name that `throng models` lists.
  const char *model;
  // The behaviour file, for a scene file in Menge's form.
  const char *behavior;
  // The seed of all random draws.
  uint64_t seed;
  // The seconds from one step to the next.
  double time_step;
  // The seconds after which the run has ended at the latest.
  double duration;
  // Texts of the form `PATH=VALUE`, as for `--set`.
  const char *const *settings;
  size_t setting_count;
  // The paths of plug-ins to load.
  const char *const *plugins;
  size_t plugin_count;
} ThrongOptions;

// These facts describe a simulation as it is now.
typedef struct ThrongInfo {
  double time;
  double time_step;
  uint64_t steps;
  // The number of agents that are present.
  size_t agents;
  size_t states;
  size_t layers;
  size_t triggers;
  // 1 if everyone has finished and nobody is still to come, or the duration is over.
  int32_t has_ended;
} ThrongInfo;

// This is one agent. Its vectors are x, y and z, with z up.
typedef struct ThrongAgent {
  // Ids count from 0, and are never reused.
  uint32_t id;
  uint32_t state;
  uint32_t layer;
  // The `class` of its profile.
  uint32_t label;
  double radius;
  double position[3];
  double velocity[3];
  double facing[3];
  double preferred_velocity[3];
  // The nearest place in its goal where its body fits, or NaN.
  double goal[3];
} ThrongAgent;

typedef struct ThrongWall {
  double start[2];
  double end[2];
  uint32_t layer;
} ThrongWall;

typedef struct ThrongEvent {
  enum ThrongEventKind kind;
  uint32_t agent;
  int64_t value;
} ThrongEvent;

// A lidar's rays run anticlockwise across `fov` radians, centred on the agent's heading.
typedef struct ThrongLidar {
  size_t rays;
  double fov;
  double range;
  // The standard deviation of the error in a range.
  double noise;
} ThrongLidar;

typedef struct ThrongEcho {
  double range;
  // An agent's id, THRONG_WALL or THRONG_NOTHING.
  int64_t hit;
} ThrongEcho;

// This describes an agent to add. A name that is NULL stands for the scene's first, so start from `{0}`.
typedef struct ThrongNewAgent {
  double position[2];
  double velocity[2];
  const char *layer;
  const char *profile;
  const char *state;
} ThrongNewAgent;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Returns the text of this thread's last failure, with its file and line if it has any. It lasts until the next failure.
const char *throng_error(void);

// Returns the version of the library, such as "0.2.0".
const char *throng_version(void);

// Opens a project file, or the bundled scene of this name. `options` may be NULL.
enum ThrongStatus throng_open(const char *file, const struct ThrongOptions *options, struct ThrongSimulation **simulation);

// Opens the XML text of a project. The files that it names are found from the working directory.
enum ThrongStatus throng_open_text(const char *xml, const struct ThrongOptions *options, struct ThrongSimulation **simulation);

// Frees a simulation. NULL is allowed.
void throng_free(struct ThrongSimulation *simulation);

// Advances by one time step. A crowd can be stepped on after it has ended.
enum ThrongStatus throng_step(struct ThrongSimulation *simulation);

// Makes an independent copy, which continues exactly as the original would. It also serves as a snapshot.
enum ThrongStatus throng_copy(const struct ThrongSimulation *simulation, struct ThrongSimulation **copy);

// Puts a simulation into the state of a copy.
enum ThrongStatus throng_restore(struct ThrongSimulation *simulation, const struct ThrongSimulation *copy);

enum ThrongStatus throng_info(const struct ThrongSimulation *simulation, struct ThrongInfo *info);

// Gives a digest that is equal for runs that agree to the last bit, as in `throng run --json`.
enum ThrongStatus throng_state_hash(const struct ThrongSimulation *simulation, uint64_t *hash);

// Lists the agents that are present, in order of id.
enum ThrongStatus throng_agents(const struct ThrongSimulation *simulation,
                                struct ThrongAgent *agents,
                                size_t capacity,
                                size_t *count);

// Writes only the x, y and z of each agent, in order of id. `capacity` and `count` are in agents.
enum ThrongStatus throng_positions(const struct ThrongSimulation *simulation, double *positions, size_t capacity, size_t *count);

// Lists the walls that are there now, with shut doors and the edges of floors.
enum ThrongStatus throng_walls(const struct ThrongSimulation *simulation,
                               struct ThrongWall *walls,
                               size_t capacity,
                               size_t *count);

// Lists what happened during the last step.
enum ThrongStatus throng_events(const struct ThrongSimulation *simulation,
                                struct ThrongEvent *events,
                                size_t capacity,
                                size_t *count);

// Names the event with this index among those of `throng_events`. Only one that has fired has a name that is not empty.
enum ThrongStatus throng_event_name(const struct ThrongSimulation *simulation,
                                    size_t index,
                                    char *name,
                                    size_t capacity,
                                    size_t *size);

// Names a state of the behaviour.
enum ThrongStatus throng_state_name(const struct ThrongSimulation *simulation,
                                    size_t index,
                                    char *name,
                                    size_t capacity,
                                    size_t *size);

// Names a layer. The first is the ground.
enum ThrongStatus throng_layer_name(const struct ThrongSimulation *simulation,
                                    size_t index,
                                    char *name,
                                    size_t capacity,
                                    size_t *size);

// Names an external trigger.
enum ThrongStatus throng_trigger_name(const struct ThrongSimulation *simulation,
                                      size_t index,
                                      char *name,
                                      size_t capacity,
                                      size_t *size);

// Writes the figures of the run so far, as the JSON object of `throng run --json`.
enum ThrongStatus throng_summary(const struct ThrongSimulation *simulation, char *json, size_t capacity, size_t *size);

// Gives the latest reading of a line or an area, such as "gates.flow". It is NaN until it is known.
enum ThrongStatus throng_measurement(const struct ThrongSimulation *simulation, const char *name, double *value);

// Writes the warnings of loading and of the steps, and forgets them once they have been written. The library prints nothing.
enum ThrongStatus throng_take_warnings(struct ThrongSimulation *simulation, char *warnings, size_t capacity, size_t *size);

// Scans from an agent. `echoes` needs room for the lidar's rays.
enum ThrongStatus throng_scan(const struct ThrongSimulation *simulation,
                              uint32_t agent,
                              const struct ThrongLidar *lidar,
                              struct ThrongEcho *echoes);

// Lists the ids of up to `capacity` agents within `range` of one, nearest first. With `occlusion`, hidden ones are left out.
enum ThrongStatus throng_nearest(const struct ThrongSimulation *simulation,
                                 uint32_t agent,
                                 double range,
                                 int32_t occlusion,
                                 uint32_t *ids,
                                 size_t capacity,
                                 size_t *count);

// Adds all of these agents or none, and writes their ids to `ids` unless that is NULL.
enum ThrongStatus throng_add(struct ThrongSimulation *simulation,
                             const struct ThrongNewAgent *agents,
                             size_t count,
                             uint32_t *ids);

// Removes all of these agents or none.
enum ThrongStatus throng_remove(struct ThrongSimulation *simulation, const uint32_t *ids, size_t count);

// Gives agents preferred velocities, as x and y for each, until they are released. The pedestrian model still moves them.
enum ThrongStatus throng_prefer(struct ThrongSimulation *simulation, const uint32_t *ids, const double *velocities, size_t count);

// Replaces an agent's goal until it leaves its state. `layer` is NULL for its own.
enum ThrongStatus throng_set_goal(struct ThrongSimulation *simulation, uint32_t agent, double x, double y, const char *layer);

// Moves an agent to the state of this name, which chooses its goal.
enum ThrongStatus throng_set_state(struct ThrongSimulation *simulation, uint32_t agent, const char *state);

// Sets one of the properties that a profile gives, such as "pref_speed" or "r".
enum ThrongStatus throng_set_property(struct ThrongSimulation *simulation, uint32_t agent, const char *name, double value);

// Sets the velocity from which an agent's next step starts.
enum ThrongStatus throng_set_velocity(struct ThrongSimulation *simulation, uint32_t agent, double x, double y);

// Keeps an agent at a velocity in place of the pedestrian model. `seen` is THRONG_AVOIDED, THRONG_SHARED or THRONG_UNSEEN.
enum ThrongStatus throng_drive_velocity(struct ThrongSimulation *simulation, uint32_t agent, double x, double y, int32_t seen);

// Keeps an agent at a speed along its heading, and at a rate of turn in radians per second.
enum ThrongStatus throng_drive_wheels(struct ThrongSimulation *simulation,
                                      uint32_t agent,
                                      double speed,
                                      double turn,
                                      int32_t seen);

// Puts an agent exactly at a pose by the end of the next step, whatever is in the way. That suits a game's own characters.
enum ThrongStatus throng_drive_pose(struct ThrongSimulation *simulation,
                                    uint32_t agent,
                                    double x,
                                    double y,
                                    double heading,
                                    int32_t seen);

// Hands an agent that is driven, or has been given a preferred velocity, back to its state and its model.
enum ThrongStatus throng_release(struct ThrongSimulation *simulation, uint32_t agent);

// Opens or shuts the door or the line of gates of this name.
enum ThrongStatus throng_set_door(struct ThrongSimulation *simulation, const char *name, int32_t is_open);

// Raises the external trigger of this name. Its events fire in the next step.
enum ThrongStatus throng_fire(struct ThrongSimulation *simulation, const char *name);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* THRONG_H */
