package io.drover.routing.task;

import java.util.ArrayList;
import java.util.List;

/** Splits a {@link NormalizedPromptExcerpt} into clauses, and picks the clause that most resembles an instruction. */
final class ClauseSplitter {
    private static final long NEGATABLE = CuePhraseKind.setOf(
            CuePhraseKind.TRANSLATE,
            CuePhraseKind.SUMMARISE,
            CuePhraseKind.CALCULATE,
            CuePhraseKind.PROGRAMMING,
            CuePhraseKind.REPAIR,
            CuePhraseKind.EDIT,
            CuePhraseKind.EXPLAIN);

    /** A negation covers about one verb. */
    private static final int NEGATION_RANGE_CHARS = 6;

    final char[] text;
    final int length;
    final int identifierJoints;
    final boolean[] quoted;

    /** There is always at least one clause. */
    final List<PromptClause> clauses = new ArrayList<>();

    final PromptClause instruction;

    /** The cues of the phrase that starts at each character, whether or not the phrase is quoted. */
    final long[] cuesAt;

    ClauseSplitter(NormalizedPromptExcerpt excerpt) {
        text = excerpt.text;
        length = excerpt.length;
        identifierJoints = excerpt.identifierJoints;
        quoted = QuotedTextMarker.mark(excerpt);
        cuesAt = new long[length];
        int start = 0;
        for (int i = 0; i < length; i++) {
            if (i == length - 1 || endsClause(i)) {
                addClause(start, i + 1);
                start = i + 1;
            }
        }
        if (clauses.isEmpty()) {
            clauses.add(new PromptClause(0, length, 0, 0, ' '));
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
                text[at + 1] == ' ' || text[at + 1] == '\n' || NormalizedPromptExcerpt.isSyllable(text[at + 1]);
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
        // These are the latest cues, which a retraction could still cancel.
        long pending = 0;
        int pendingEnd = 0;
        int negatedUntil = -1;
        int matchedUntil = start;
        boolean hasWords = false;
        for (int i = start; i < end; i++) {
            boolean letter = NormalizedPromptExcerpt.isLetter(text[i]);
            hasWords |= letter || text[i] == '0' || NormalizedPromptExcerpt.isSyllable(text[i]);
            if (letter && i > start && NormalizedPromptExcerpt.isLetter(text[i - 1])) {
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
            if (CuePhraseKind.NEGATION.isIn(found)) {
                negatedUntil = match.end() + (letter ? NEGATION_RANGE_CHARS : 1);
            } else if (CuePhraseKind.RETRACTION.isIn(found) && i - pendingEnd <= NEGATION_RANGE_CHARS) {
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
            clauses.add(new PromptClause(start, end, cues | pending, cuesAt[start], text[end - 1]));
        }
    }

    /** Returns whether the clause has a line to itself, as an instruction about a paragraph often does. */
    private boolean standsAlone(PromptClause clause) {
        return (clause.start() == 0 || text[clause.start() - 1] == '\n')
                && (clause.end() == length || text[clause.end()] == '\n');
    }

    /**
     * Picks the instruction. It favours clauses near the ends, because people put an instruction first or last, apart
     * from a greeting or a word of thanks.
     */
    private PromptClause likeliestInstruction() {
        PromptClause best = clauses.get(0);
        int bestScore = Integer.MIN_VALUE;
        for (int i = 0; i < clauses.size(); i++) {
            PromptClause clause = clauses.get(i);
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
