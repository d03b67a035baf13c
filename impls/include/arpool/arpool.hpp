// arpool for C++14 and later.
//
//     arpool::scope pool;
//     arpool::ref<shape> s = arpool::make<circle>(2.0);
//     shape *borrowed = s.autorelease();   // alive until `pool` ends
//
// A C++ type decides its own layout, so the object's header lies in front of the value and is no
// part of it. A reference is two pointers, like a std::shared_ptr: the header, and the value as the
// type that the reference has.
#pragma once

#include <arpool/arpool.h>
#include <arpool/detail/box.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

// The debug modes name the caller's function and file.
#define ARPOOL_CALLING_FUNCTION                                                                    \
    arpool_site {                                                                                  \
        __builtin_FUNCTION(), __builtin_FILE()                                                     \
    }

namespace arpool {

// A pool until it is destroyed.
class scope {
  public:
    __attribute__((always_inline)) explicit scope(arpool_site site = ARPOOL_CALLING_FUNCTION)
        : token_(arpool_push_at(site)) {}
    __attribute__((always_inline)) ~scope() noexcept(false) {
        arpool_pop(token_);
    }
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;

  private:
    arpool_token token_;
};

template <class T> class weak;

// Holds one count of an object, or is null.
template <class T> class ref {
    template <class From>
    using if_converts = std::enable_if_t<std::is_convertible<From *, T *>::value>;

  public:
    ref() noexcept = default;
    ref(std::nullptr_t) noexcept {}
    ref(const ref &other) noexcept : ref(other, other.value_) {}
    ref(ref &&other) noexcept {
        swap(other);
    }
    template <class From, class = if_converts<From>>
    ref(const ref<From> &other) noexcept : ref(other, other.value_) {}
    template <class From, class = if_converts<From>>
    ref(ref<From> &&other) noexcept
        : object_(std::exchange(other.object_, nullptr)),
          value_(std::exchange(other.value_, nullptr)) {}

    // Keeps `owner` alive and points at `value`: a member of it, or the result of a cast.
    template <class Owner>
    ref(const ref<Owner> &owner, T *value) noexcept
        : object_(static_cast<arpool_object *>(arpool_retain(value ? owner.object_ : nullptr))),
          value_(value) {}

    __attribute__((always_inline)) ~ref() {
        arpool_release(object_);
    }

    // The old object goes last: its destructor may look here.
    ref &operator=(ref other) noexcept {
        swap(other);
        return *this;
    }
    void reset() noexcept {
        ref().swap(*this);
    }
    void swap(ref &other) noexcept {
        std::swap(object_, other.object_);
        std::swap(value_, other.value_);
    }

    T *get() const noexcept {
        return value_;
    }
    T *operator->() const noexcept {
        return value_;
    }
    std::add_lvalue_reference_t<T> operator*() const noexcept {
        return *value_;
    }
    explicit operator bool() const noexcept {
        return value_ != nullptr;
    }

    // What the C functions take. get() is not that, unless the object was made in C.
    arpool_object *object() const noexcept {
        return object_;
    }

    // The value, which the top pool now keeps alive. A temporary hands over its own count.
    T *autorelease(arpool_site site = ARPOOL_CALLING_FUNCTION) const & {
        return ref(*this).autorelease(site);
    }
    T *autorelease(arpool_site site = ARPOOL_CALLING_FUNCTION) && {
        arpool_autorelease_at(std::exchange(object_, nullptr), site);
        return std::exchange(value_, nullptr);
    }

    // Takes over the caller's count of an object that arpool_new made.
    static ref adopt(T *made_in_c) noexcept {
        return ref(
            static_cast<arpool_object *>(const_cast<void *>(static_cast<const void *>(made_in_c))),
            made_in_c);
    }

  private:
    ref(arpool_object *object, T *value) noexcept : object_(object), value_(value) {}

    template <class> friend class ref;
    template <class> friend class weak;
    template <class Made, arpool_counting, class... Arguments>
    friend ref<Made> make_counted(Arguments &&...);

    arpool_object *object_ = nullptr;
    T *value_ = nullptr;
};

// Any type at all. If its constructor throws, the memory is freed and no destructor runs.
template <class T, arpool_counting counting, class... Arguments>
inline ref<T> make_counted(Arguments &&...arguments) {
    using box = detail::box<std::remove_cv_t<T>>;
    arpool_object *object = box::make(counting, std::forward<Arguments>(arguments)...);
    return ref<T>(object, box::value_of(object));
}

template <class T, class... Arguments> inline ref<T> make(Arguments &&...arguments) {
    return make_counted<T, ARPOOL_ATOMIC>(std::forward<Arguments>(arguments)...);
}

// Does not keep its object alive. Threads may lock one at once, but not while it is assigned to.
template <class T> class weak {
  public:
    weak() noexcept = default;
    weak(const ref<T> &strong) noexcept : value_(strong.value_) {
        arpool_weak_store(&word_, strong.object_);
    }
    template <class From, class = std::enable_if_t<std::is_convertible<From *, T *>::value>>
    weak(const ref<From> &strong) noexcept : weak(ref<T>(strong)) {}
    // By way of a lock, for finding a virtual base reads the object.
    template <class From, class = std::enable_if_t<std::is_convertible<From *, T *>::value>>
    weak(const weak<From> &other) noexcept : weak(other.lock()) {}
    weak(const weak &other) noexcept : weak(other.lock()) {}
    weak(weak &&other) noexcept {
        swap(other);
    }
    ~weak() {
        arpool_weak_store(&word_, nullptr);
    }

    weak &operator=(weak other) noexcept {
        swap(other);
        return *this;
    }
    void reset() noexcept {
        weak().swap(*this);
    }
    void swap(weak &other) noexcept {
        std::swap(word_, other.word_);
        std::swap(value_, other.value_);
    }

    // Null once the object has started to die.
    ref<T> lock() const noexcept {
        auto *object = static_cast<arpool_object *>(arpool_weak_load(&word_));
        return ref<T>(object, object ? value_ : nullptr);
    }

  private:
    mutable arpool_weak word_ = {0};
    T *value_ = nullptr;
};

template <class A, class B> bool operator==(const ref<A> &a, const ref<B> &b) noexcept {
    return a.get() == b.get();
}
template <class A, class B> bool operator!=(const ref<A> &a, const ref<B> &b) noexcept {
    return a.get() != b.get();
}
template <class T> bool operator<(const ref<T> &a, const ref<T> &b) noexcept {
    return std::less<T *>()(a.get(), b.get());
}
template <class T> bool operator==(const ref<T> &a, std::nullptr_t) noexcept {
    return !a;
}
template <class T> bool operator!=(const ref<T> &a, std::nullptr_t) noexcept {
    return bool(a);
}

} // namespace arpool

namespace std {
template <class T> struct hash<arpool::ref<T>> {
    size_t operator()(const arpool::ref<T> &held) const noexcept {
        return hash<T *>()(held.get());
    }
};
} // namespace std
