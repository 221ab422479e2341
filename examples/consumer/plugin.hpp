#pragma once

/// Starts a supervised guest, calls it, and prints its answer.
void ask_guest();
