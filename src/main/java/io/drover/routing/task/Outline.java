package io.drover.routing.task;

import java.util.ArrayList;
import java.util.List;

/** Splits a window into clauses, and picks the one most like an instruction. */
final class Outline {
    final char[] text;
    final int length;
    final List<Clause> clauses = new ArrayList<>();
    final Clause instruction;

    Outline(Window window) {
        text = window.text;
        length = window.length;
        int start = 0;
        for (int i = 0; i < length; i++) {
            char c = text[i];
            if (i == length - 1 || "\n。？！：".indexOf(c) >= 0 || (".?!:".indexOf(c) >= 0 && text[i + 1] == ' ')) {
                if (i > start + 1) {
                    clauses.add(clause(start, i + 1));
                }
                start = i + 1;
            }
        }
        if (clauses.isEmpty()) {
            clauses.add(clause(0, length));
        }
        Clause best = clauses.get(0);
        int top = -1;
        for (int i = 0; i < clauses.size(); i++) {
            long cues = clauses.get(i).cues();
            int score = (i == 0 || i == clauses.size() - 1 ? 3 : 0)
                    + (Cue.REQUEST.in(cues) || Cue.ORDER.in(clauses.get(i).opening()) ? 2 : 0)
                    + (Cue.POINTER.in(cues) ? 1 : 0)
                    + (Cue.QUESTION.in(cues) ? 1 : 0)
                    + (Cue.TRANSLATE.in(cues) || Cue.SUMMARISE.in(cues) ? 2 : 0);
            if (score > top) {
                top = score;
                best = clauses.get(i);
            }
        }
        instruction = best;
    }

    private Clause clause(int from, int end) {
        int start = from < end && text[from] == ' ' ? from + 1 : from;
        long cues = 0;
        long opening = 0;
        for (int i = start; i < end; i++) {
            if (i == start || !Window.isLetter(text[i]) || !Window.isLetter(text[i - 1])) {
                Lexicon.Match match = Lexicon.load().match(text, i, end);
                if (match != null) {
                    cues |= match.cues();
                    opening |= i == start ? match.cues() : 0;
                }
            }
        }
        return new Clause(start, end, cues, opening);
    }
}
