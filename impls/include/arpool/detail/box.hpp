// A C++ value as an object: the header, then the value at its alignment.
#pragma once

#include <arpool/object.h>

#include <new>
#include <type_traits>
#include <utility>

// Hidden, or g++ would make the classes unique symbols, which keep a plug-in from unloading.
#pragma GCC visibility push(hidden)

namespace arpool {
namespace detail {

struct type_name {
    char text[64];
};

// Compilers spell this function "... [with T = NAME]" or "... [T = NAME]". It needs no RTTI.
template <class T> constexpr type_name name_of() {
    const char *spelling = __PRETTY_FUNCTION__;
    while (*spelling++ != '=') {
    }
    type_name name{};
    for (size_t i = 0; i + 1 < sizeof name.text && spelling[i + 2]; i++)
        name.text[i] = spelling[i + 1];
    return name;
}

template <class T> struct box {
    static constexpr size_t offset = alignof(T) > sizeof(arpool_object) ? alignof(T)
                                                                        : sizeof(arpool_object);
    static constexpr size_t size = (offset + sizeof(T) + 7) / 8 * 8;
    static constexpr type_name name = name_of<T>();
    static const arpool_class unconstructed, constructed;

    static T *value_of(void *object) {
        return static_cast<T *>(static_cast<void *>(static_cast<char *>(object) + offset));
    }

    static void destroy(void *object) {
        value_of(object)->T::~T();
    }

    // Parentheses if they work, and else braces, for an aggregate.
    template <class... Arguments>
    static void construct(std::true_type, void *place, Arguments &&...arguments) {
        ::new (place) T(std::forward<Arguments>(arguments)...);
    }
    template <class... Arguments>
    static void construct(std::false_type, void *place, Arguments &&...arguments) {
        ::new (place) T{std::forward<Arguments>(arguments)...};
    }

    // The object gets its class, and so its destructor, only when the constructor has returned.
    template <class... Arguments>
    __attribute__((always_inline)) static arpool_object *make(arpool_counting counting,
                                                              Arguments &&...arguments) {
        struct guard {
            arpool_object *object;
            ~guard() {
                arpool_release(object);
            }
        } made{static_cast<arpool_object *>(arpool_new_counted(&unconstructed, counting))};
        construct(std::is_constructible<T, Arguments...>(), value_of(made.object),
                  std::forward<Arguments>(arguments)...);
        made.object->isa +=
            reinterpret_cast<uintptr_t>(&constructed) - reinterpret_cast<uintptr_t>(&unconstructed);
        return std::exchange(made.object, nullptr);
    }
};

// NOLINTNEXTLINE(readability-redundant-declaration): C++14 needs it
template <class T> constexpr type_name box<T>::name;
template <class T>
const arpool_class box<T>::unconstructed = {name.text, size, nullptr, alignof(T)};
template <class T>
const arpool_class box<T>::constructed = {
    name.text, size, std::is_trivially_destructible<T>::value ? nullptr : destroy, alignof(T)};

} // namespace detail
} // namespace arpool

#pragma GCC visibility pop
