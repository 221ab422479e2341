#pragma once

// The outer structure of a file: its version line, global block and sections.

#include <optional>

#include "text/source.hpp"

namespace hostel::sst {

enum class Block : std::uint8_t { global, section, header, text };

struct Marker {
  Block block;
  bool opens;
  std::string_view name;
  Span span;              ///< Without the spaces and the comment around it.
  std::uint32_t section;  ///< The one that it belongs to.
};

struct Section {
  std::string_view name;
  std::uint32_t parent;
  std::optional<Span> header;
  std::optional<Span> text;
};

struct Framing {
  /// A section by its path below the root.
  std::optional<std::uint32_t> find(std::string_view path) const;
  std::string path_of(std::uint32_t section) const;

  Span version;
  Span global;
  std::vector<Marker> markers;    ///< None in the short form.
  std::vector<Section> sections;  ///< The root is first.
};

/// Gives nothing, having reported why, if the file's structure is broken.
std::optional<Framing> read_framing(Source& source);

}  // namespace hostel::sst
