// A starter agent for any custom game, or any game of OpenSpiel. Make `move` cleverer.

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Scanner;

public final class Agent {
    private static final Random RANDOM = new Random();

    /** Returns one of the `legal` moves. Use System.err for anything that you want to print. */
    static String move(List<String> view, List<String> legal, double seconds, int seat) {
        return legal.get(RANDOM.nextInt(legal.size()));
    }

    public static void main(String[] arguments) throws java.io.IOException {
        Scanner input = new Scanner(System.in, "UTF-8");
        List<String> view = new ArrayList<>();
        List<String> legal = new ArrayList<>();
        int seat = 0;
        while (input.hasNextLine()) {
            String[] parts = input.nextLine().split(" ", 2);
            String word = parts[0];
            String rest = parts.length > 1 ? parts[1] : "";
            if (word.equals("new")) {
                seat = Integer.parseInt(rest);
            } else if (word.equals("view")) {
                view.add(rest);
            } else if (word.equals("legal")) {
                legal.add(rest);
            } else if (word.equals("go")) {
                String move = move(view, legal, Double.parseDouble(rest), seat);
                System.out.write((move + "\n").getBytes("UTF-8"));
                // Without the flush, the move would not be sent.
                System.out.flush();
            }
            if (word.equals("new") || word.equals("go")) {
                view = new ArrayList<>();
                legal = new ArrayList<>();
            }
        }
    }
}
