// Holds every code block of the README and the manual to something that runs.

#include <regex>
#include <sstream>

#include "support/process.hpp"
#include "support/support.hpp"

namespace hostel::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string page;
  std::string language;
  std::string text;
};

std::vector<std::string> pages() {
  std::vector<std::string> all;
  for (const char* folder : {".", "docs"}) {
    for (const auto& file : fs::directory_iterator(folder)) {
      if (file.path().extension() == ".md") all.push_back(file.path());
    }
  }
  return all;
}

std::vector<Block> blocks() {
  std::vector<Block> all;
  for (const std::string& page : pages()) {
    std::istringstream lines(read_file(page));
    bool is_inside = false;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("```")) {
        if (is_inside) all.back().text += line + "\n";
      } else if (!std::exchange(is_inside, !is_inside)) {
        all.push_back({page, line.substr(3), {}});
      }
    }
  }
  return all;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

// Tests build and run the examples, and CI runs the scripts.
TEST(Docs, EveryBlockOfCodeIsAnExcerptOfAFileThatRuns) {
  std::string corpus = read_file(".ci/run");
  for (const char* folder : {"examples", "scripts"}) {
    for (const auto& file : fs::recursive_directory_iterator(folder)) {
      if (file.is_regular_file()) corpus += read_file(file.path());
    }
  }
  corpus = without_spaces(corpus);
  for (const Block& block : blocks()) {
    if (block.language == "console") continue;
    EXPECT_NE(corpus.find(without_spaces(block.text)), std::string::npos) << block.page << ":\n"
                                                                          << block.text;
  }
}

// `$ ` starts a command, and `...` in what follows it stands for anything.
TEST(Docs, EveryConsoleBlockPrintsWhatItShows) {
  int count = 0;
  for (const Block& block : blocks()) {
    if (block.language != "console") continue;
    std::string script = "exec 2>&1\n";
    std::string expected;
    std::istringstream lines(block.text);
    bool goes_on = false;
    for (std::string line; std::getline(lines, line); goes_on = line.ends_with('\\')) {
      const bool is_command = goes_on || line.starts_with("$ ");
      (is_command ? script : expected) += line.substr(is_command && !goes_on ? 2 : 0) + "\n";
    }
    expected = std::regex_replace(expected, std::regex(R"([.^$|()\[\]{}*+?\\])"), R"(\$&)");
    expected = std::regex_replace(expected, std::regex(R"(\\\.\\\.\\\.)"), ".*");
    EXPECT_THAT(run_script(script).output, ::testing::MatchesRegex(expected)) << block.page << ":\n"
                                                                              << block.text;
    ++count;
  }
  EXPECT_GT(count, 3);
}

TEST(Docs, EveryLinkLeadsToAFile) {
  const std::regex link(R"(\]\(([^)# ]+)(#[^)]*)?\))");
  for (const std::string& page : pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator each(text.begin(), text.end(), link); each != std::sregex_iterator();
         ++each) {
      EXPECT_TRUE(fs::exists(fs::path(page).parent_path() / each->str(1)))
          << page << ": " << each->str(1);
    }
  }
}

}  // namespace
}  // namespace hostel::test
