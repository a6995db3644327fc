// A starter agent for any custom game, or any game of OpenSpiel. Make `move` cleverer.

#include <iostream>
#include <random>
#include <string>
#include <vector>

struct Turn {
    std::vector<std::string> view;
    std::vector<std::string> legal;
    double seconds = 0;
    int seat = 0;
};

// Returns one of the legal moves. Use std::cerr for anything that you want to print.
std::string move(const Turn& turn) {
    static std::mt19937 random{std::random_device{}()};
    return turn.legal.at(random() % turn.legal.size());
}

int main() {
    Turn turn;
    for (std::string line; std::getline(std::cin, line);) {
        const std::string word = line.substr(0, line.find(' '));
        const std::string rest = line.size() > word.size() ? line.substr(word.size() + 1) : "";
        if (word == "new") {
            turn.seat = std::stoi(rest);
        } else if (word == "view") {
            turn.view.push_back(rest);
        } else if (word == "legal") {
            turn.legal.push_back(rest);
        } else if (word == "go") {
            turn.seconds = std::stod(rest);
            // std::endl flushes. Without that, the move would not be sent.
            std::cout << move(turn) << std::endl;
        }
        if (word == "new" || word == "go") {
            turn.view.clear();
            turn.legal.clear();
        }
    }
}
