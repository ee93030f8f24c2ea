package io.drover.routing.task;

import java.util.ArrayList;
import java.util.List;

/** Splits a window into clauses, and picks the one most like an instruction. */
final class ClauseSplitter {
    private static final long NEGATABLE =
            Cue.setOf(Cue.TRANSLATE, Cue.SUMMARISE, Cue.CALCULATE, Cue.PROGRAMMING, Cue.REPAIR, Cue.EDIT, Cue.EXPLAIN);

    /** How many characters a negation reaches: about one verb. */
    private static final int NEGATION_RANGE_CHARS = 6;

    final char[] text;
    final int length;
    final int identifierJoints;
    final boolean[] quoted;

    /** Never empty. */
    final List<Clause> clauses = new ArrayList<>();

    final Clause instruction;

    /** The cues at each character where a phrase starts, quoted or not. */
    final long[] cuesAt;

    ClauseSplitter(PromptWindow window) {
        text = window.text;
        length = window.length;
        identifierJoints = window.identifierJoints;
        quoted = QuotedTextMarker.mark(window);
        cuesAt = new long[length];
        int start = 0;
        for (int i = 0; i < length; i++) {
            if (i == length - 1 || endsClause(i)) {
                addClause(start, i + 1);
                start = i + 1;
            }
        }
        if (clauses.isEmpty()) {
            clauses.add(new Clause(0, length, 0, 0, ' '));
        }
        instruction = clauses.size() == 1 ? clauses.get(0) : likeliestInstruction();
    }

    int phraseEnd(int start, int limit) {
        CueMatcher.Match match = CueMatcher.getInstance().match(text, start, limit);
        return match == null ? start + 1 : match.end();
    }

    private boolean endsClause(int at) {
        if (quoted[at]) {
            return false;
        }
        return switch (text[at]) {
            case '\n', '。', '？', '！', '：' -> true;
            case '.', '?', '!', ':' ->
                text[at + 1] == ' ' || text[at + 1] == '\n' || PromptWindow.isSyllable(text[at + 1]);
            default -> false;
        };
    }

    private void addClause(int from, int to) {
        int start = from;
        int end = to;
        while (start < end && text[start] <= ' ') {
            start++;
        }
        while (start < end && text[end - 1] <= ' ') {
            end--;
        }
        long cues = 0;
        // The latest cues that a retraction could still cancel.
        long pending = 0;
        int pendingEnd = 0;
        int negatedUntil = -1;
        int matchedUntil = start;
        boolean hasWords = false;
        for (int i = start; i < end; i++) {
            boolean letter = PromptWindow.isLetter(text[i]);
            hasWords |= letter || text[i] == '0' || PromptWindow.isSyllable(text[i]);
            if (letter && i > start && PromptWindow.isLetter(text[i - 1])) {
                continue;
            }
            CueMatcher.Match match = CueMatcher.getInstance().match(text, i, end);
            if (match == null || match.end() <= matchedUntil) {
                continue;
            }
            matchedUntil = match.end();
            cuesAt[i] = match.cues();
            if (quoted[i]) {
                continue;
            }
            long found = i <= negatedUntil ? match.cues() & ~NEGATABLE : match.cues();
            if (Cue.NEGATION.isIn(found)) {
                negatedUntil = match.end() + (letter ? NEGATION_RANGE_CHARS : 1);
            } else if (Cue.RETRACTION.isIn(found) && i - pendingEnd <= NEGATION_RANGE_CHARS) {
                pending = 0;
            }
            if ((found & NEGATABLE) != 0) {
                cues |= pending;
                pending = found & NEGATABLE;
                pendingEnd = match.end();
            }
            cues |= found & ~NEGATABLE;
        }
        if (hasWords) {
            clauses.add(new Clause(start, end, cues | pending, cuesAt[start], text[end - 1]));
        }
    }

    /** A line of its own sets an instruction off from the paragraph it is about. */
    private boolean standsAlone(Clause clause) {
        return (clause.start() == 0 || text[clause.start() - 1] == '\n')
                && (clause.end() == length || text[clause.end()] == '\n');
    }

    /** People put the instruction at one end, or next to it behind a greeting or before a word of thanks. */
    private Clause likeliestInstruction() {
        Clause best = clauses.get(0);
        int bestScore = Integer.MIN_VALUE;
        for (int i = 0; i < clauses.size(); i++) {
            Clause clause = clauses.get(i);
            int depth = Math.min(i, clauses.size() - 1 - i);
            int score = clause.instructionScore() + (depth > 1 ? 0 : depth == 1 ? 1 : standsAlone(clause) ? 4 : 3);
            if (score > bestScore) {
                bestScore = score;
                best = clause;
            }
        }
        return best;
    }
}
