// A starter agent for Kriegspiel Hex. `g++ -O2 -o agent agent.cpp` builds it.
// Copy it, give it a name, and make `choose` cleverer.

#include <iostream>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

const std::string NAME = "cpp-starter";

// Knows its own stones and the ones that it ran into.
struct Agent {
    int size = 11;
    double seconds = 10;
    std::string colour = "black";  // Black joins top to bottom, White left to right.
    std::set<std::string> mine, theirs;
    std::string tried;
    std::mt19937 random{std::random_device{}()};

    // Picks a cell such as "c3" that is not known to be taken.
    std::string choose() {
        std::vector<std::string> cells;
        for (int row = 1; row <= size; row++) {
            for (char letter = 'a'; letter < 'a' + size; letter++) {
                const std::string cell = letter + std::to_string(row);
                if (!mine.count(cell) && !theirs.count(cell)) cells.push_back(cell);
            }
        }
        return cells[random() % cells.size()];
    }

    // Obeys one command and returns the reply.
    std::string answer(const std::string& command, const std::string& argument) {
        if (command == "name") return "= " + NAME;
        if (command == "boardsize") {
            size = std::stoi(argument);
        } else if (command == "set_time") {
            seconds = std::stod(argument);
        } else if (command == "clear_board") {
            mine.clear();
            theirs.clear();
        } else if (command == "genmove") {
            colour = argument;
            tried = choose();
            return "= " + tried;
        } else if (command == "occupied") {
            theirs.insert(tried);
            tried = choose();
            return "= " + tried;
        } else if (command == "valid") {
            mine.insert(tried);
        } else {
            return "? unknown command";
        }
        return "=";
    }
};

int main() {
    Agent agent;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        std::string command, argument;
        words >> command >> argument;
        // Without the flush, the reply could sit in a buffer until the time ran out.
        std::cout << agent.answer(command, argument) << "\n\n" << std::flush;
    }
}
