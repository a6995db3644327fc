// Runs OpenSpiel's ISMCTS bot on `dark_hex`, for ismcts.py.
//
// The bot needs to draw states that fit what a seat knows, and `dark_hex` cannot do that. Only C++ can give the C++ bot
// a function for it.

#include <algorithm>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "open_spiel/algorithms/is_mcts.h"
#include "open_spiel/algorithms/mcts.h"
#include "open_spiel/spiel.h"

namespace {

using open_spiel::Action;
using open_spiel::State;
namespace algorithms = open_spiel::algorithms;

struct Try {
  int cell;
  int was_free;
};

// Draws games in which a seat's tries had their known results. Every placing of the hidden stones that leaves the game
// unfinished is equally likely.
class Resampler {
 public:
  Resampler(const open_spiel::Game& game, int seat, std::vector<Try> tries, int seed)
      : start_(game.NewInitialState()), seat_(seat), tries_(tries), unknown_(start_->LegalActions()), random_(seed) {
    area_ = unknown_.size();
    for (const Try& known : tries_) {
      std::erase(unknown_, known.cell);
      if (!known.was_free) found_.push_back(known.cell);
    }
  }

  std::unique_ptr<State> Draw() {
    while (true) {
      if (auto state = Replay()) return state;
    }
  }

 private:
  // Returns null if the opponent wins. It places the stones that were found first, so each is there in time.
  std::unique_ptr<State> Replay() {
    auto state = start_->Clone();
    std::vector<Action> unseen;
    size_t moves = 0;
    auto opponent_wins = [&] {
      // A random opponent tries a given stone before all the empty cells with this chance.
      std::bernoulli_distribution runs_into(1.0 / (area_ - (2 * moves + 1 - seat_) + 1));
      std::erase_if(unseen, [&](Action stone) { return runs_into(random_) && (state->ApplyAction(stone), true); });
      state->ApplyAction(moves < found_.size() ? found_[moves] : HiddenStone(moves - found_.size()));
      ++moves;
      return state->IsTerminal();
    };
    if (seat_ == 1 && opponent_wins()) return nullptr;
    for (const Try& known : tries_) {
      state->ApplyAction(known.cell);
      if (!known.was_free) continue;
      unseen.push_back(known.cell);
      if (opponent_wins()) return nullptr;
    }
    return state;
  }

  // This is one step of a shuffle.
  Action HiddenStone(size_t number) {
    std::uniform_int_distribution<size_t> place(number, unknown_.size() - 1);
    std::swap(unknown_[number], unknown_[place(random_)]);
    return unknown_[number];
  }

  std::unique_ptr<State> start_;
  int seat_;
  int area_;
  std::vector<Try> tries_;
  std::vector<Action> unknown_;
  std::vector<Action> found_;
  std::mt19937 random_;
};

}  // namespace

// Returns the cell to try next, and adds the search's simulations to `simulations`.
extern "C" int search(int size, int seat, const Try* tries, int count, double seconds, double exploration, int seed,
                      int* simulations) {
  // These are our rules: a seat tries again after it hits a stone, and is told nothing of its opponent's tries.
  auto game = open_spiel::LoadGame("dark_hex(gameversion=cdh,obstype=reveal-nothing,board_size=" +
                                   std::to_string(size) + ")");
  Resampler resampler(*game, seat, {tries, tries + count}, seed);
  // The tree's keys are observations. The information state would count the opponent's tries, which no seat is told.
  algorithms::ISMCTSBot bot(seed + 1, std::make_shared<algorithms::RandomRolloutEvaluator>(1, seed + 2), exploration,
                            /*max_simulations=*/0, algorithms::kUnlimitedNumWorldSamples,
                            algorithms::ISMCTSFinalPolicyType::kMaxVisitCount, /*use_observation_string=*/true,
                            /*allow_inconsistent_action_sets=*/false, seconds);
  bot.SetResampler([&](const State&, open_spiel::Player, std::function<double()>) {
    ++*simulations;
    return resampler.Draw();
  });
  return bot.Step(*resampler.Draw());
}
