/* The module lies beside the executable or library that holds this code, or where installing puts
 * it from there. It is never unloaded, and a failed load is tried again by the next file. */
#include "server/resources/arrow_module.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define QUOTED(name) #name
#define NAME_OF(symbol) QUOTED(symbol)

/* dlopen's own $ORIGIN would be a sanitizer's folder, whenever one stands in for dlopen. */
static const char *own_folder(char path[static PATH_MAX])
{
    static const char anchor = 0;
    Dl_info about;
    struct link_map *object;
    if (!dladdr1(&anchor, &about, (void **)&object, RTLD_DL_LINKMAP) ||
        !realpath(*object->l_name ? object->l_name : "/proc/self/exe", path))
        return nullptr;
    return dirname(path);
}

static arrow_decoder *load(char *reason, size_t size)
{
    static const char *const places[] = {".", CUTLINE_MODULE_FOLDER};
    char own[PATH_MAX], path[2 * PATH_MAX];
    const char *folder = own_folder(own);
    for (size_t i = 0; folder && i < countof(places); i++) {
        snprintf(path, sizeof path, "%s/%s/cutline-arrow.so", folder, places[i]);
        if (access(path, F_OK) != 0)
            continue;
        /* Binding every one of Arrow's functions would take longer than reading most files. */
        void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        void *decoder = module ? dlsym(module, NAME_OF(ARROW_DECODER)) : nullptr;
        /* The reason goes to clients, who are not to learn the server's folders. */
        if (!decoder)
            snprintf(reason, size, "%s", basename(dlerror()));
        return (arrow_decoder *)decoder;
    }
    return nullptr;
}

bool arrow_module_decode(arrow_file *file, struct ArrowArrayStream *stream)
{
    static arrow_decoder *_Atomic loaded;
    arrow_decoder *decode = loaded;
    if (!decode && !(decode = load(file->reason, sizeof file->reason))) {
        file->fault = ARROW_NOT_INSTALLED;
        return false;
    }
    loaded = decode;
    return decode(file, stream);
}
