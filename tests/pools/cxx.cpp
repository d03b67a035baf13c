// <arpool/arpool.hpp>, built as C++14.
#include <arpool/arpool.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_set>

#include "tests/pools/support/fixtures.h"

namespace {

std::string events;

struct named {
    virtual char name() const = 0;

  protected:
    ~named() = default; // not virtual: the box knows the real type
};

struct counted {
    int number = 7;
};

struct both : virtual counted, named {
    explicit both(std::unique_ptr<char> given) : letter(*given) {}
    both(const both &) = delete;
    virtual ~both() {
        events += letter;
    }
    char name() const override {
        return letter;
    }
    char letter;
};

arpool::ref<both> make_both(char letter) {
    return arpool::make<both>(std::make_unique<char>(letter));
}

} // namespace

TEST(a_reference_converts_to_any_base) {
    arpool::ref<both> whole = make_both('a');
    arpool::ref<const named> as_named = whole;
    arpool::ref<counted> as_counted = std::move(whole);
    assert_int_equal(as_named->name(), 'a');
    assert_int_equal((*as_counted).number, 7);
    assert_int_equal(arpool_retain_count(as_named.object()), 2);
    assert_non_null(strstr(arpool_class_of(as_named.object())->name, "::both"));
    arpool::ref<const both> back(as_named, dynamic_cast<const both *>(as_named.get()));
    assert_true(back == as_counted && back != nullptr);
    as_counted = nullptr;
    back.reset();
    assert_true(events.empty());
    as_named.reset();
    assert_string_equal(events.c_str(), "a");
}

TEST(any_type_can_be_made) {
    struct point {
        int x, y;
    };
    struct alignas(256) wide {
        char byte;
    };
    assert_int_equal(arpool::make<point>(1, 2)->y, 2);
    assert_int_equal(*arpool::make<const int>(), 0);
    assert_string_equal(arpool::make<std::string>(3, 'x')->c_str(), "xxx");
    assert_int_equal(reinterpret_cast<uintptr_t>(arpool::make<wide>().get()) % 256, 0);
    arpool::ref<void> anything = arpool::make_counted<std::string, ARPOOL_BIASED>(99, 'x');
    assert_int_equal(std::unordered_set<arpool::ref<void>>({anything, anything}).size(), 1);
}

TEST(a_constructor_may_throw) {
    struct fragile {
        arpool::ref<both> member = make_both('m');
        fragile() {
            throw std::runtime_error("no");
        }
        ~fragile() {
            events += 'f';
        }
    };
    try {
        arpool::scope pool;
        make_both('p').autorelease();
        arpool::make<fragile>();
    } catch (const std::runtime_error &) {
        events += '!';
    }
    assert_string_equal(events.c_str(), "mp!");
}

TEST(a_weak_reference_forgets_the_dead) {
    arpool::ref<both> strong = make_both('a');
    arpool::weak<both> weak = strong;
    arpool::weak<counted> base = weak;
    assert_int_equal(base.lock()->number, 7);
    {
        arpool::scope pool;
        assert_ptr_equal(strong.autorelease(), strong.get());
        strong.reset();
        assert_true(weak.lock() != nullptr);
    }
    base = weak;
    assert_false(weak.lock() || base.lock());
}

TEST(an_object_made_in_c_can_be_adopted) {
    auto held = arpool::ref<item>::adopt(item_new('c', nullptr));
    assert_ptr_equal(held.object(), held.get());
    held = *&held;
    assert_int_equal(deaths, 0);
    held = {};
    assert_int_equal(deaths, 1);
}

TEST(a_list_of_references_fits_a_small_stack) {
    struct link {
        arpool::ref<link> next;
        ~link() {
            deaths++;
        }
    };
    on_small_thread([] {
        arpool::ref<link> head;
        for (int i = 0; i < 100000; i++)
            head = arpool::make<link>(std::move(head));
    });
    assert_int_equal(deaths, 100000);
}
