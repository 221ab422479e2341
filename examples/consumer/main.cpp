#include "plugin.hpp"

int main() { ask_guest(); }
