/* Where the published objects live, and the static pointers that lead to them. */
#pragma once
#include <stdint.h>

typedef enum { INTERFACE_OBJECT, LEVEL_OBJECT, WORLD_OBJECT, CUBE_OBJECT, OTHER_OBJECT, OBJECT_COUNT } Object;

/* Allocates the objects. The static pointers stay null until they are linked. */
void create_objects(void);
void move_objects(void);

void link_objects(void);
void unlink_level_objects(void);
void scramble_a_pointer(void);

uint8_t *object_address(Object object);
uint8_t *static_address(int offset);
