// Stands in for the Vulkan loader, and reports the device lost at the first submission after a file has appeared.

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VK_ERROR_DEVICE_LOST -4

typedef void *(*LookUp)(void *owner, const char *name);
typedef int (*Submit)(void *queue, uint32_t count, const void *batches, uint64_t fence);
typedef int (*Wait)(void *queue);

static LookUp real_device_look_up;
static Submit real_submit;
static Wait real_wait;

static int submit(void *queue, uint32_t count, const void *batches, uint64_t fence) {
    int result = real_submit(queue, count, batches, fence);
    if (unlink(getenv("LOSE_DEVICE_AT")) != 0) return result;
    // A lost device does no more work, so its memory is freed at once. This one must not still be drawing into that.
    real_wait(queue);
    return VK_ERROR_DEVICE_LOST;
}

static void *device_look_up(void *device, const char *name) {
    void *found = real_device_look_up(device, name);
    if (strcmp(name, "vkQueueSubmit") != 0) return found;
    real_submit = (Submit)found;
    real_wait = (Wait)real_device_look_up(device, "vkQueueWaitIdle");
    return (void *)submit;
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    static LookUp real_look_up;
    if (!real_look_up) real_look_up = (LookUp)dlsym(dlopen(getenv("REAL_VULKAN"), RTLD_NOW), "vkGetInstanceProcAddr");
    void *found = real_look_up(instance, name);
    if (strcmp(name, "vkGetDeviceProcAddr") != 0) return found;
    real_device_look_up = (LookUp)found;
    return (void *)device_look_up;
}
