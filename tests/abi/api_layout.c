/* The place and type of every member of the C API's structs, and the value of every constant, on 64-bit machines. A new
 * member goes at or after its struct's old size, never in the padding before that, which old games leave unset. Any
 * other change here breaks games that exist already. */
#include <polymote/draw_list.h>
#include <polymote/renderer.h>

#include "layout.h"

VALUE(PM_MESSAGE_ERROR, 0);
VALUE(PM_MESSAGE_WARNING, 1);
VALUE(PM_MESSAGE_NOTE, 2);
VALUE(PM_MESSAGE_PRINT, 3);
VALUE(PM_ERROR_NONE, 0);
VALUE(PM_ERROR_STALE_HANDLE, 1);
VALUE(PM_ERROR_UNKNOWN_NAME, 2);
VALUE(PM_ERROR_BAD_ARGUMENT, 3);
VALUE(PM_ERROR_BAD_EFFECT, 4);
VALUE(PM_ERROR_BUSY, 5);
VALUE(PM_ERROR_SYSTEM, 6);
VALUE(PM_ERROR_CANNOT_SAVE, 7);
VALUE(PM_TIER_DEFAULT, 0);
VALUE(PM_TIER_AUTO, 1);
VALUE(PM_TIER_INTERPRETED, 2);
VALUE(PM_TIER_VECTOR, 3);
VALUE(PM_TIER_JIT, 4);
VALUE(PM_TIER_GPU, 5);
VALUE(PM_TIER_NATIVE, 6);
VALUE(PM_PRECISION_DEFAULT, 0);
VALUE(PM_PRECISION_EXACT, 1);
VALUE(PM_PRECISION_FAST, 2);
VALUE(PM_PARAM_NUMBER, 0);
VALUE(PM_PARAM_VECTOR, 1);
VALUE(PM_PARAM_COLOR, 2);
VALUE(PM_BLEND_ALPHA, 0);
VALUE(PM_BLEND_ADDITIVE, 1);
VALUE(PM_BLEND_PREMULTIPLIED, 2);
VALUE(PM_ALIGN_CAMERA, 0);
VALUE(PM_ALIGN_VELOCITY, 1);
VALUE(PM_ALIGN_FLAT, 2);
VALUE(PM_ALIGN_BEAM, 3);
VALUE(PM_SORT_NONE, 0);
VALUE(PM_SORT_DEPTH, 1);
VALUE(PM_SORT_BIRTH, 2);
VALUE(PM_DRAW_SPRITES, 0);
VALUE(PM_DRAW_RIBBONS, 1);
VALUE(PM_DRAW_MESHES, 2);
VALUE(PM_WRAP_CLAMP, 0);
VALUE(PM_WRAP_REPEAT, 1);
VALUE(PM_WRAP_MIRROR, 2);
VALUE(PM_LIGHT_AMBIENT, 0);
VALUE(PM_LIGHT_DIRECTIONAL, 1);
VALUE(PM_LIGHT_POINT, 2);
VALUE(PM_MAX_LIGHTS, 8);
VALUE(PM_MAX_PARTS, 32);
VALUE(PM_MAX_PART_TEXTURES, 8);
VALUE(PM_PIXELS_LINEAR16, 0);
VALUE(PM_PIXELS_SRGB8, 1);
VALUE(PM_PIXELS_SRGB8_ADDITIVE, 2);
VALUE(PM_PIXELS_SRGB8_PREMULTIPLIED, 3);
VALUE(PM_PIXELS_SRGB8_OPAQUE, 4);
VALUE(PM_PIXELS_SRGB8_MULTIPLY, 5);
VALUE(PM_PIXELS_SRGB8_SCREEN, 6);
VALUE(PM_PIXELS_SRGB8_SUBTRACT, 7);
VALUE(PM_PIXELS_SRGB8_DISTORT, 8);
VALUE(PM_READS_PLACE, 1);
VALUE(PM_READS_SCENE_COLOR, 2);
VALUE(PM_READS_SCENE_DEPTH, 4);
VALUE(PM_COLORS_AUTO, 0);
VALUE(PM_COLORS_LINEAR, 1);
VALUE(PM_COLORS_DISPLAY, 2);

MEMBER(pm_vec3, 0, x, double);
MEMBER(pm_vec3, 8, y, double);
MEMBER(pm_vec3, 16, z, double);
SIZE(pm_vec3, 24);

MEMBER(pm_quat, 0, x, double);
MEMBER(pm_quat, 8, y, double);
MEMBER(pm_quat, 16, z, double);
MEMBER(pm_quat, 24, w, double);
SIZE(pm_quat, 32);

MEMBER(pm_rgba, 0, r, double);
MEMBER(pm_rgba, 8, g, double);
MEMBER(pm_rgba, 16, b, double);
MEMBER(pm_rgba, 24, a, double);
SIZE(pm_rgba, 32);

MEMBER(pm_transform, 0, position, pm_vec3);
MEMBER(pm_transform, 24, rotation, pm_quat);
SIZE(pm_transform, 56);

MEMBER(pm_message, 0, kind, uint32_t);
MEMBER(pm_message, 4, code, uint32_t);
MEMBER(pm_message, 8, file, const char*);
MEMBER(pm_message, 16, line, uint32_t);
MEMBER(pm_message, 24, text, const char*);
MEMBER(pm_message, 32, text_length, size_t);
MEMBER(pm_message, 40, stack, const char*);
MEMBER(pm_message, 48, source_line, const char*);
MEMBER(pm_message, 56, report, const char*);
SIZE(pm_message, 64);

MEMBER(pm_sweep, 0, from, pm_vec3);
MEMBER(pm_sweep, 24, to, pm_vec3);
SIZE(pm_sweep, 48);

MEMBER(pm_hit, 0, found, bool);
MEMBER(pm_hit, 8, fraction, double);
MEMBER(pm_hit, 16, normal, pm_vec3);
MEMBER(pm_hit, 40, bounce, double);
MEMBER(pm_hit, 48, friction, double);
SIZE(pm_hit, 56);

MEMBER(pm_game_function, 0, size, size_t);
MEMBER(pm_game_function, 8, name, const char*);
MEMBER(pm_game_function, 16, argument_count, size_t);
MEMBER(pm_game_function, 24, result_count, size_t);
MEMBER(pm_game_function, 32, call, const char* (*)(void*, const double*, double*));
MEMBER(pm_game_function, 40, user, void*);
MEMBER(pm_game_function, 48, call_batch, const char* (*)(void*, size_t, const double* const*, double* const*));
MEMBER(pm_game_function, 56, pure, bool);
SIZE(pm_game_function, 64);

MEMBER(pm_host_desc, 0, size, size_t);
MEMBER(pm_host_desc, 8, user, void*);
MEMBER(pm_host_desc, 16, on_message, void (*)(void*, const pm_message*));
MEMBER(pm_host_desc, 24, on_stuck, void (*)(void*, const pm_message*));
MEMBER(pm_host_desc, 32, read_file, const char* (*)(void*, const char*, size_t*, const char**));
MEMBER(pm_host_desc, 40, collide, const char* (*)(void*, const pm_sweep*, pm_hit*, size_t));
MEMBER(pm_host_desc, 48, parallel_for, void (*)(void*, size_t, void (*)(void*, size_t), void*));
MEMBER(pm_host_desc, 56, threads, uint32_t);
MEMBER(pm_host_desc, 64, functions, const pm_game_function*);
MEMBER(pm_host_desc, 72, function_count, size_t);
MEMBER(pm_host_desc, 80, plugins, const struct pm_plugin* const*);
MEMBER(pm_host_desc, 88, plugin_count, size_t);
MEMBER(pm_host_desc, 96, plugin_paths, const char* const*);
MEMBER(pm_host_desc, 104, plugin_path_count, size_t);
MEMBER(pm_host_desc, 112, seed, uint64_t);
MEMBER(pm_host_desc, 120, time_limit, double);
MEMBER(pm_host_desc, 128, max_advance, double);
MEMBER(pm_host_desc, 136, no_trusted, bool);
MEMBER(pm_host_desc, 137, no_interpolation, bool);
MEMBER(pm_host_desc, 144, particle_budget, size_t);
SIZE(pm_host_desc, 152);

MEMBER(pm_emitter_choice, 0, size, size_t);
MEMBER(pm_emitter_choice, 8, emitter, const char*);
MEMBER(pm_emitter_choice, 16, language, const char*);
MEMBER(pm_emitter_choice, 24, tier, uint32_t);
SIZE(pm_emitter_choice, 32);

MEMBER(pm_load_desc, 0, size, size_t);
MEMBER(pm_load_desc, 8, language, const char*);
MEMBER(pm_load_desc, 16, tier, uint32_t);
MEMBER(pm_load_desc, 20, precision, uint32_t);
MEMBER(pm_load_desc, 24, choices, const pm_emitter_choice*);
MEMBER(pm_load_desc, 32, choice_count, size_t);
MEMBER(pm_load_desc, 40, no_collisions, bool);
MEMBER(pm_load_desc, 41, timed, bool);
SIZE(pm_load_desc, 48);

MEMBER(pm_param_info, 0, name, const char*);
MEMBER(pm_param_info, 8, value, double);
MEMBER(pm_param_info, 16, min, double);
MEMBER(pm_param_info, 24, max, double);
MEMBER(pm_param_info, 32, kind, uint32_t);
MEMBER(pm_param_info, 36, component, uint32_t);
MEMBER(pm_param_info, 40, whole_name, const char*);
MEMBER(pm_param_info, 48, srgb, bool);
SIZE(pm_param_info, 56);

MEMBER(pm_look_info, 0, blend, uint32_t);
MEMBER(pm_look_info, 4, align, uint32_t);
MEMBER(pm_look_info, 8, sort, uint32_t);
MEMBER(pm_look_info, 16, sort_group, const char*);
MEMBER(pm_look_info, 24, texture, const char*);
MEMBER(pm_look_info, 32, trail_texture, const char*);
MEMBER(pm_look_info, 40, shader, const char*);
SIZE(pm_look_info, 48);

MEMBER(pm_emitter_info, 0, name, const char*);
MEMBER(pm_emitter_info, 8, line, uint32_t);
MEMBER(pm_emitter_info, 16, script, const char*);
MEMBER(pm_emitter_info, 24, script_line, uint32_t);
MEMBER(pm_emitter_info, 32, language, const char*);
MEMBER(pm_emitter_info, 40, tier, uint32_t);
MEMBER(pm_emitter_info, 48, capacity, size_t);
MEMBER(pm_emitter_info, 56, look, const pm_look_info*);
MEMBER(pm_emitter_info, 64, script_named_in, const char*);
SIZE(pm_emitter_info, 72);

MEMBER(pm_effect_info, 0, file, const char*);
MEMBER(pm_effect_info, 8, steps_per_second, double);
MEMBER(pm_effect_info, 16, precision, uint32_t);
MEMBER(pm_effect_info, 24, params, const pm_param_info* const*);
MEMBER(pm_effect_info, 32, param_count, size_t);
MEMBER(pm_effect_info, 40, emitters, const pm_emitter_info* const*);
MEMBER(pm_effect_info, 48, emitter_count, size_t);
MEMBER(pm_effect_info, 56, data, const pm_data_info* const*);
MEMBER(pm_effect_info, 64, data_count, size_t);
MEMBER(pm_effect_info, 72, in_pixels, bool);
SIZE(pm_effect_info, 80);

VALUE(PM_DATA_IMAGE, 0);
VALUE(PM_DATA_FIELD, 1);
VALUE(PM_DATA_MESH, 2);
VALUE(PM_DATA_ROWS, 3);

MEMBER(pm_data_info, 0, name, const char*);
MEMBER(pm_data_info, 8, kind, uint32_t);
MEMBER(pm_data_info, 16, count, size_t);
SIZE(pm_data_info, 24);

MEMBER(pm_data, 0, size, size_t);
MEMBER(pm_data, 8, name, const char*);
MEMBER(pm_data, 16, floats, const float*);
MEMBER(pm_data, 24, doubles, const double*);
MEMBER(pm_data, 32, count, size_t);
MEMBER(pm_data, 40, components, uint32_t);
MEMBER(pm_data, 44, width, uint32_t);
MEMBER(pm_data, 48, height, uint32_t);
MEMBER(pm_data, 52, reset, bool);
MEMBER(pm_data, 56, stride, size_t);
MEMBER(pm_data, 64, normals, const float*);
MEMBER(pm_data, 72, normal_stride, size_t);
MEMBER(pm_data, 80, triangles, const uint32_t*);
MEMBER(pm_data, 88, triangle_count, size_t);
SIZE(pm_data, 96);

MEMBER(pm_param_value, 0, name, const char*);
MEMBER(pm_param_value, 8, value, double);
SIZE(pm_param_value, 16);

MEMBER(pm_param_vector, 0, name, const char*);
MEMBER(pm_param_vector, 8, value, pm_vec3);
SIZE(pm_param_vector, 32);

MEMBER(pm_param_color, 0, name, const char*);
MEMBER(pm_param_color, 8, value, pm_rgba);
SIZE(pm_param_color, 40);

MEMBER(pm_play_desc, 0, size, size_t);
MEMBER(pm_play_desc, 8, transform, pm_transform);
MEMBER(pm_play_desc, 64, params, const pm_param_value*);
MEMBER(pm_play_desc, 72, param_count, size_t);
MEMBER(pm_play_desc, 80, seed, uint64_t);
MEMBER(pm_play_desc, 88, has_seed, bool);
MEMBER(pm_play_desc, 89, keep, bool);
MEMBER(pm_play_desc, 96, scale, double);
MEMBER(pm_play_desc, 104, tint, pm_rgba);
MEMBER(pm_play_desc, 136, speed, double);
MEMBER(pm_play_desc, 144, density, double);
MEMBER(pm_play_desc, 152, has_scale, bool);
MEMBER(pm_play_desc, 153, has_tint, bool);
MEMBER(pm_play_desc, 154, has_speed, bool);
MEMBER(pm_play_desc, 155, has_density, bool);
MEMBER(pm_play_desc, 156, mirror, bool);
MEMBER(pm_play_desc, 160, priority, int32_t);
MEMBER(pm_play_desc, 164, catch_up_steps, uint32_t);
MEMBER(pm_play_desc, 168, vectors, const pm_param_vector*);
MEMBER(pm_play_desc, 176, vector_count, size_t);
MEMBER(pm_play_desc, 184, colors, const pm_param_color*);
MEMBER(pm_play_desc, 192, color_count, size_t);
MEMBER(pm_play_desc, 200, data, const pm_data*);
MEMBER(pm_play_desc, 208, data_count, size_t);
SIZE(pm_play_desc, 216);

MEMBER(pm_effect_event, 0, instance, pm_instance_id);
MEMBER(pm_effect_event, 8, emitter, const char*);
MEMBER(pm_effect_event, 16, name, const char*);
MEMBER(pm_effect_event, 24, position, pm_vec3);
MEMBER(pm_effect_event, 48, value, double);
SIZE(pm_effect_event, 56);

MEMBER(pm_bounds, 0, min, pm_vec3);
MEMBER(pm_bounds, 24, max, pm_vec3);
SIZE(pm_bounds, 48);

MEMBER(pm_particle_view, 0, count, size_t);
MEMBER(pm_particle_view, 8, column_count, size_t);
MEMBER(pm_particle_view, 16, column_names, const char* const*);
MEMBER(pm_particle_view, 24, columns, const float* const*);
MEMBER(pm_particle_view, 32, ids, const int64_t*);
MEMBER(pm_particle_view, 40, births, const double*);
MEMBER(pm_particle_view, 48, time, double);
MEMBER(pm_particle_view, 56, to_world, pm_transform);
MEMBER(pm_particle_view, 112, plays, const uint32_t*);
SIZE(pm_particle_view, 120);

MEMBER(pm_emitter_status, 0, info, const pm_emitter_info*);
MEMBER(pm_emitter_status, 8, alive, size_t);
MEMBER(pm_emitter_status, 16, born, uint64_t);
MEMBER(pm_emitter_status, 24, dropped, uint64_t);
MEMBER(pm_emitter_status, 32, lost, uint64_t);
MEMBER(pm_emitter_status, 40, failed, bool);
MEMBER(pm_emitter_status, 48, setup_seconds, double);
MEMBER(pm_emitter_status, 56, tick_seconds, double);
MEMBER(pm_emitter_status, 64, init_seconds, double);
MEMBER(pm_emitter_status, 72, update_seconds, double);
MEMBER(pm_emitter_status, 80, on_hit_seconds, double);
MEMBER(pm_emitter_status, 88, on_death_seconds, double);
SIZE(pm_emitter_status, 96);

MEMBER(pm_instance_status, 0, effect, pm_effect_id);
MEMBER(pm_instance_status, 8, steps, uint64_t);
MEMBER(pm_instance_status, 16, time, double);
MEMBER(pm_instance_status, 24, paused, bool);
MEMBER(pm_instance_status, 25, finished, bool);
MEMBER(pm_instance_status, 32, params, const double*);
MEMBER(pm_instance_status, 40, emitters, const pm_emitter_status* const*);
MEMBER(pm_instance_status, 48, emitter_count, size_t);
MEMBER(pm_instance_status, 56, asleep, bool);
MEMBER(pm_instance_status, 57, catching_up, bool);
SIZE(pm_instance_status, 64);

MEMBER(pm_callback_status, 0, name, const char*);
MEMBER(pm_callback_status, 8, tier, uint32_t);
MEMBER(pm_callback_status, 16, replayed, uint64_t);
MEMBER(pm_callback_status, 24, reason, const char*);
MEMBER(pm_callback_status, 32, file, const char*);
MEMBER(pm_callback_status, 40, line, uint32_t);
SIZE(pm_callback_status, 48);

MEMBER(pm_host_status, 0, effects, size_t);
MEMBER(pm_host_status, 8, instances, size_t);
MEMBER(pm_host_status, 16, particles, size_t);
MEMBER(pm_host_status, 24, kernels_compiled, uint64_t);
SIZE(pm_host_status, 32);

MEMBER(pm_texture, 0, id, uint64_t);
MEMBER(pm_texture, 8, width, uint32_t);
MEMBER(pm_texture, 12, height, uint32_t);
MEMBER(pm_texture, 16, mip_levels, uint32_t);
MEMBER(pm_texture, 20, smooth, bool);
MEMBER(pm_texture, 24, wrap, uint32_t[2]);
MEMBER(pm_texture, 32, nearest, bool);
MEMBER(pm_texture, 33, srgb, bool);
SIZE(pm_texture, 40);

MEMBER(pm_mesh_vertex, 0, position, float[3]);
MEMBER(pm_mesh_vertex, 12, normal, float[3]);
MEMBER(pm_mesh_vertex, 24, uv, float[2]);
MEMBER(pm_mesh_vertex, 32, color, float[4]);
SIZE(pm_mesh_vertex, 48);

MEMBER(pm_mesh_part, 0, first_index, uint32_t);
MEMBER(pm_mesh_part, 4, index_count, uint32_t);
MEMBER(pm_mesh_part, 8, texture, const pm_texture*);
MEMBER(pm_mesh_part, 16, double_sided, bool);
SIZE(pm_mesh_part, 24);

MEMBER(pm_mesh, 0, id, uint64_t);
MEMBER(pm_mesh, 8, vertices, const pm_mesh_vertex*);
MEMBER(pm_mesh, 16, vertex_count, size_t);
MEMBER(pm_mesh, 24, indices, const uint32_t*);
MEMBER(pm_mesh, 32, index_count, size_t);
MEMBER(pm_mesh, 40, parts, const pm_mesh_part* const*);
MEMBER(pm_mesh, 48, part_count, size_t);
MEMBER(pm_mesh, 56, radius, float);
SIZE(pm_mesh, 64);

MEMBER(pm_light, 0, type, uint32_t);
MEMBER(pm_light, 4, color, float[3]);
MEMBER(pm_light, 16, direction, pm_vec3);
MEMBER(pm_light, 40, position, pm_vec3);
MEMBER(pm_light, 64, radius, double);
SIZE(pm_light, 72);

MEMBER(pm_material, 0, id, uint64_t);
MEMBER(pm_material, 8, kind, uint32_t);
MEMBER(pm_material, 12, blend, uint32_t);
MEMBER(pm_material, 16, align, uint32_t);
MEMBER(pm_material, 20, stretch, float);
MEMBER(pm_material, 24, soft, float);
MEMBER(pm_material, 32, texture, const pm_texture*);
MEMBER(pm_material, 40, columns, uint32_t);
MEMBER(pm_material, 44, rows, uint32_t);
MEMBER(pm_material, 48, frames, uint32_t);
MEMBER(pm_material, 52, cross_fade, bool);
MEMBER(pm_material, 53, cross_section, bool);
MEMBER(pm_material, 56, shader, const char*);
MEMBER(pm_material, 64, shader_file, const char*);
MEMBER(pm_material, 72, param_count, size_t);
MEMBER(pm_material, 80, parts, const struct pm_material* const*);
MEMBER(pm_material, 88, part_count, size_t);
MEMBER(pm_material, 96, in_plane, bool);
MEMBER(pm_material, 97, lit, bool);
MEMBER(pm_material, 100, pivot, float[2]);
MEMBER(pm_material, 108, depth_bias, float);
MEMBER(pm_material, 112, mesh, const pm_mesh*);
MEMBER(pm_material, 120, srgb, bool);
MEMBER(pm_material, 124, distortion, float);
MEMBER(pm_material, 128, shader_reads, uint32_t);
MEMBER(pm_material, 136, attribute_count, size_t);
MEMBER(pm_material, 144, shader_textures, const pm_texture* const*);
MEMBER(pm_material, 152, shader_texture_count, size_t);
SIZE(pm_material, 160);

MEMBER(pm_sprite, 0, position, float[3]);
MEMBER(pm_sprite, 12, size, float);
MEMBER(pm_sprite, 16, color, float[4]);
MEMBER(pm_sprite, 32, aspect, float);
MEMBER(pm_sprite, 36, frame, float);
MEMBER(pm_sprite, 40, age, float);
MEMBER(pm_sprite, 44, progress, float);
MEMBER(pm_sprite, 48, orientation, float[3]);
MEMBER(pm_sprite, 60, tag, uint32_t);
SIZE(pm_sprite, 64);

MEMBER(pm_ribbon_vertex, 0, position, float[3]);
MEMBER(pm_ribbon_vertex, 12, width, float);
MEMBER(pm_ribbon_vertex, 16, color, float[4]);
MEMBER(pm_ribbon_vertex, 32, u, float);
MEMBER(pm_ribbon_vertex, 36, opacity, float);
MEMBER(pm_ribbon_vertex, 40, age, float);
MEMBER(pm_ribbon_vertex, 44, progress, float);
MEMBER(pm_ribbon_vertex, 48, pixel, float[2]);
MEMBER(pm_ribbon_vertex, 56, cross_fade, float[2]);
MEMBER(pm_ribbon_vertex, 64, radius, float);
MEMBER(pm_ribbon_vertex, 68, overhang, float);
MEMBER(pm_ribbon_vertex, 72, scale, float);
MEMBER(pm_ribbon_vertex, 76, joined, float);
SIZE(pm_ribbon_vertex, 80);

MEMBER(pm_ribbon_side, 0, direction, float[3]);
MEMBER(pm_ribbon_side, 12, mitre, float);
SIZE(pm_ribbon_side, 16);

MEMBER(pm_draw_style, 0, tint, float[4]);
MEMBER(pm_draw_style, 16, soft_scale, float);
SIZE(pm_draw_style, 20);

MEMBER(pm_draw_command, 0, kind, uint32_t);
MEMBER(pm_draw_command, 4, first, uint32_t);
MEMBER(pm_draw_command, 8, count, uint32_t);
MEMBER(pm_draw_command, 12, time, float);
MEMBER(pm_draw_command, 16, material, const pm_material*);
MEMBER(pm_draw_command, 24, params, const float*);
SIZE(pm_draw_command, 32);

MEMBER(pm_draw_list, 0, commands, const pm_draw_command* const*);
MEMBER(pm_draw_list, 8, command_count, size_t);
MEMBER(pm_draw_list, 16, sprites, const pm_sprite*);
MEMBER(pm_draw_list, 24, sprite_count, size_t);
MEMBER(pm_draw_list, 32, ribbon_vertices, const pm_ribbon_vertex*);
MEMBER(pm_draw_list, 40, ribbon_vertex_count, size_t);
MEMBER(pm_draw_list, 48, complete, bool);
MEMBER(pm_draw_list, 56, styles, const pm_draw_style*);
MEMBER(pm_draw_list, 64, style_count, size_t);
MEMBER(pm_draw_list, 72, sprite_styles, const uint32_t*);
MEMBER(pm_draw_list, 80, ribbon_styles, const uint32_t*);
MEMBER(pm_draw_list, 88, ribbon_sides, const pm_ribbon_side*);
MEMBER(pm_draw_list, 96, sprite_attributes, const float*);
MEMBER(pm_draw_list, 104, ribbon_attributes, const float*);
MEMBER(pm_draw_list, 112, attribute_stride, size_t);
SIZE(pm_draw_list, 120);

MEMBER(pm_draw_desc, 0, size, size_t);
MEMBER(pm_draw_desc, 8, view, const float*);
MEMBER(pm_draw_desc, 16, projection, const float*);
MEMBER(pm_draw_desc, 24, width, uint32_t);
MEMBER(pm_draw_desc, 28, height, uint32_t);
MEMBER(pm_draw_desc, 32, depth_zero_to_one, bool);
MEMBER(pm_draw_desc, 33, reversed_depth, bool);
MEMBER(pm_draw_desc, 34, mix_materials, bool);
MEMBER(pm_draw_desc, 40, instances, const pm_instance_id*);
MEMBER(pm_draw_desc, 48, instance_count, size_t);
MEMBER(pm_draw_desc, 56, allocate_sprites, pm_sprite* (*)(void*, size_t));
MEMBER(pm_draw_desc, 64, user, void*);
MEMBER(pm_draw_desc, 72, max_sprites, size_t);
MEMBER(pm_draw_desc, 80, origin, const pm_vec3*);
SIZE(pm_draw_desc, 88);

MEMBER(pm_triangle_desc, 0, size, size_t);
MEMBER(pm_triangle_desc, 8, vertices, void*);
MEMBER(pm_triangle_desc, 16, max_vertices, size_t);
MEMBER(pm_triangle_desc, 24, indices, uint32_t*);
MEMBER(pm_triangle_desc, 32, max_indices, size_t);
MEMBER(pm_triangle_desc, 40, vertex_size, size_t);
MEMBER(pm_triangle_desc, 48, position_offset, size_t);
MEMBER(pm_triangle_desc, 56, uv_offset, size_t);
MEMBER(pm_triangle_desc, 64, color_offset, size_t);
MEMBER(pm_triangle_desc, 72, world_positions, bool);
MEMBER(pm_triangle_desc, 73, relative_indices, bool);
MEMBER(pm_triangle_desc, 80, lights, const pm_light*);
MEMBER(pm_triangle_desc, 88, light_count, size_t);
SIZE(pm_triangle_desc, 96);

MEMBER(pm_triangle_command, 0, material, const pm_material*);
MEMBER(pm_triangle_command, 8, first_vertex, size_t);
MEMBER(pm_triangle_command, 16, vertex_count, size_t);
MEMBER(pm_triangle_command, 24, first_index, size_t);
MEMBER(pm_triangle_command, 32, index_count, size_t);
SIZE(pm_triangle_command, 40);

MEMBER(pm_triangle_list, 0, commands, const pm_triangle_command* const*);
MEMBER(pm_triangle_list, 8, command_count, size_t);
MEMBER(pm_triangle_list, 16, vertex_count, size_t);
MEMBER(pm_triangle_list, 24, index_count, size_t);
MEMBER(pm_triangle_list, 32, fits, bool);
MEMBER(pm_triangle_list, 33, complete, bool);
SIZE(pm_triangle_list, 40);

MEMBER(pm_render_desc, 0, size, size_t);
MEMBER(pm_render_desc, 8, view, const float*);
MEMBER(pm_render_desc, 16, projection, const float*);
MEMBER(pm_render_desc, 24, instances, const pm_instance_id*);
MEMBER(pm_render_desc, 32, instance_count, size_t);
MEMBER(pm_render_desc, 40, colors, uint32_t);
MEMBER(pm_render_desc, 44, reversed_depth, bool);
MEMBER(pm_render_desc, 48, origin, const pm_vec3*);
MEMBER(pm_render_desc, 56, lights, const pm_light*);
MEMBER(pm_render_desc, 64, light_count, size_t);
SIZE(pm_render_desc, 72);
