// A starter agent for Kriegspiel Hex. Copy it, give it a name, and make `choose` cleverer.
// `javac Agent.java && jar cfe agent.jar Agent *.class` builds it.

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.Set;

/** Knows its own stones and the ones that it ran into. */
public final class Agent {
    private static final String NAME = "java-starter";

    private final Random random = new Random();
    private final Set<String> mine = new HashSet<>();
    private final Set<String> theirs = new HashSet<>();
    private int size = 11;
    private double seconds = 10;
    private String colour = "black"; // Black joins top to bottom, White left to right.
    private String tried = "";

    /** Picks a cell such as "c3" that is not known to be taken. */
    private String choose() {
        List<String> cells = new ArrayList<>();
        for (int row = 1; row <= size; row++) {
            for (char letter = 'a'; letter < 'a' + size; letter++) {
                cells.add("" + letter + row);
            }
        }
        cells.removeAll(mine);
        cells.removeAll(theirs);
        return cells.get(random.nextInt(cells.size()));
    }

    /** Obeys one command and returns the reply. */
    private String answer(String command, String argument) {
        switch (command) {
            case "name":
                return "= " + NAME;
            case "boardsize":
                size = Integer.parseInt(argument);
                return "=";
            case "set_time":
                seconds = Double.parseDouble(argument);
                return "=";
            case "clear_board":
                mine.clear();
                theirs.clear();
                return "=";
            case "genmove":
                colour = argument;
                tried = choose();
                return "= " + tried;
            case "occupied":
                theirs.add(tried);
                tried = choose();
                return "= " + tried;
            case "valid":
                mine.add(tried);
                return "=";
            default:
                return "? unknown command";
        }
    }

    public static void main(String[] args) {
        Agent agent = new Agent();
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            String[] words = input.nextLine().trim().split(" ", 2);
            System.out.print(agent.answer(words[0], words.length > 1 ? words[1] : "") + "\n\n");
            // Without the flush, the reply could sit in a buffer until the time ran out.
            System.out.flush();
        }
    }
}
