// The cpu device's heap objects: arrays of raw words that end with the run. A `heap` value is an
// index, which a guest can forge, so each use checks it.

#include "dialects/devices.hpp"
#include "dialects/intrinsic.hpp"
#include "hostel/core/vm/composite.hpp"

namespace hostel::sst {
namespace {

using Handle = Bits<Type::heap>;
using Raw = Bits<Type::word>;

struct Reserve {
  static constexpr std::string_view mnemonic = "heap_reserve";
  static constexpr std::string_view summary = "An empty object of that capacity";
};
struct Push {
  static constexpr std::string_view mnemonic = "heap_push";
  static constexpr std::string_view summary = "Appends a scalar. Faults with `overflow` when full";
};
struct GetItem {
  static constexpr std::string_view mnemonic = "get_item";
  static constexpr Intrinsic intrinsic = Intrinsic::get_item;
  static constexpr std::string_view summary =
      "An item, as a raw word that any scalar instruction accepts. Faults with `bad_key`";
};
struct Length {
  static constexpr std::string_view mnemonic = "heap_len";
  static constexpr std::string_view summary = "How many items it has";
};
struct Dealloc {
  static constexpr std::string_view mnemonic = "heap_dealloc";
  static constexpr std::string_view summary = "Frees it. A later use faults with `bad_key`";
};

class ScalarHeap {
 public:
  using Instructions = Dialect<"cpu", Reserve, Push, GetItem, Length, Dealloc>;
  static constexpr bool is_quick = true;

  static PushToStack<Handle> execute(const Reserve&, PopFromStack<std::uint64_t> in,
                                     Context& context) {
    const auto [capacity] = in;
    Scratch& scratch = context.scratch();
    if (scratch.free_objects.empty()) {
      pay(context, record_words);
      scratch.free_objects.push_back(scratch.objects.size());
      scratch.objects.emplace_back();
    }
    pay(context, capacity);
    context.account.meter.hasten(static_cast<std::int64_t>(capacity / 64));
    const std::size_t index = scratch.free_objects.back();
    scratch.free_objects.pop_back();
    Scratch::Object& object = scratch.objects[index];
    object.items.reserve(capacity);
    object.capacity = capacity;
    object.is_live = true;
    return Handle{index};
  }

  static PushToStack<Handle> execute(const Push&, PopFromStack<Handle, Raw> in, Context& context) {
    const auto [handle, item] = in;
    Scratch::Object& object = find(context, handle);
    if (object.items.size() == object.capacity) {
      raise_fault(errors::overflow, "the heap object is full; reserve more");
    }
    object.items.push_back(item.word);
    return handle;
  }

  static PushToStack<Raw> execute(const GetItem&, PopFromStack<Handle, std::uint64_t> in,
                                  Context& context) {
    const auto [handle, index] = in;
    const Scratch::Object& object = find(context, handle);
    if (index >= object.items.size()) {
      raise_fault(errors::bad_key, "the index is past the heap object's end");
    }
    return Raw{object.items[index]};
  }

  static PushToStack<std::uint64_t> execute(const Length&, PopFromStack<Handle> in,
                                            Context& context) {
    return find(context, std::get<0>(in)).items.size();
  }

  static void execute(const Dealloc&, PopFromStack<Handle> in, Context& context) {
    const auto [handle] = in;
    Scratch::Object& object = find(context, handle);
    context.made->free_objects.push_back(handle.word);
    context.made->words -= static_cast<std::int64_t>(object.capacity);
    context.account.heap.used -= static_cast<std::int64_t>(object.capacity);
    object = {};
  }

 private:
  // An object's record, its place in the free list, and the allocator's own.
  static constexpr std::uint64_t record_words = 8;

  static void pay(Context& context, std::uint64_t words) {
    context.account.heap.take(words);
    context.made->words += static_cast<std::int64_t>(words);
  }

  static Scratch::Object& find(Context& context, Handle handle) {
    if (!context.made || handle.word >= context.made->objects.size() ||
        !context.made->objects[handle.word].is_live) {
      raise_fault(errors::bad_key, "there is no such heap object; it may have been freed");
    }
    return context.made->objects[handle.word];
  }
};

}  // namespace

DeviceInfo scalar_heap_instructions() {
  DeviceInfo device = describe_device<ScalarHeap>("cpu", 0);
  device.instructions.insert(
      device.instructions.begin(),
      control("heap_alloc", Intrinsic::heap_alloc, {{"count"}},
              "scalars → heap: a full object of `count` scalars, the deepest first"));
  return device;
}

}  // namespace hostel::sst
