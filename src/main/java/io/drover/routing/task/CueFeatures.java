package io.drover.routing.task;

import static io.drover.routing.task.FeatureExtractor.hash;

import java.util.List;

/** The features that carry over to unseen wording: which kinds of phrase occur, where, and together with what. */
record CueFeatures(ClauseSplitter outline, SparseVector vector) {
    // The same cue is a different feature in each of these roles.
    private static final int ANYWHERE = 1;
    private static final int INSTRUCTION = 2;
    private static final int ENDS = 3;
    private static final int REQUESTS = 4;
    private static final int OPENING = 5;
    private static final int SEQUENCE = 6;
    private static final int LAYOUT = 7;
    private static final int MATERIAL = 8;
    private static final int PAIR = 9;
    private static final int NUMBERS = 10;
    private static final int IDENTIFIERS = 11;
    private static final int REPEATED = 12;

    private static final int MAX_COUNT = 4;
    private static final int SEQUENCE_REACH = 240;

    private static final long SUMS = Cue.setOf(Cue.QUANTITY, Cue.ARITHMETIC, Cue.CALCULATE);
    private static final long KINDS_OF_MATERIAL = Cue.setOf(Cue.SYNTAX, Cue.NOTATION, Cue.QUANTITY);
    private static final List<Cue> JARGON =
            List.of(Cue.PROGRAMMING, Cue.TECHNICAL, Cue.SYNTAX, Cue.MATHEMATICS, Cue.ARITHMETIC, Cue.NOTATION);

    /** @param rest how much the text outside the instruction counts */
    void add(float rest) {
        each(INSTRUCTION, outline.instruction.cues());
        vector.weighEach(0.4f);

        List<Clause> clauses = outline.clauses;
        long anywhere = 0;
        long requests = 0;
        for (Clause clause : clauses) {
            anywhere |= clause.cues();
            requests |= clause.asks() ? clause.cues() : 0;
        }
        each(ANYWHERE, anywhere);
        each(REQUESTS, requests);
        each(ENDS, clauses.get(0).cues() | clauses.get(clauses.size() - 1).cues());
        vector.weighEach(0.3f * rest);

        addCombinations(anywhere);
        addRepeats();
        vector.weighEach(0.3f);

        addSequence();
        vector.weighEach(0.1f);
    }

    /** A linear model cannot learn unaided that "translate" beside a programming language asks for code. */
    private void addCombinations(long anywhere) {
        Clause instruction = outline.instruction;
        long material = 0;
        int numbers = 0;
        boolean quotes = false;
        for (int i = 0; i < outline.length; i++) {
            quotes |= outline.quoted[i];
            numbers += outline.text[i] == '0' ? 1 : 0;
            if (outline.quoted[i] || i < instruction.start() || i >= instruction.end()) {
                material |= outline.cuesAt[i];
            }
        }
        int layout = hash(LAYOUT, outline.clauses.size() > 1 ? 2 : quotes ? 1 : 0);
        vector.add(layout);
        each(layout, instruction.cues());
        int figures = hash(NUMBERS, Math.min(numbers, MAX_COUNT));
        vector.add(figures);
        each(figures, anywhere & SUMS);
        vector.add(hash(IDENTIFIERS, Math.min(outline.identifiers, 2)));
        each(OPENING, instruction.opening());
        for (long cues = instruction.cues(); cues != 0; cues &= cues - 1) {
            int cue = Long.numberOfTrailingZeros(cues);
            each(hash(PAIR, cue), cues & (cues - 1));
            each(hash(MATERIAL, cue), material & KINDS_OF_MATERIAL);
        }
    }

    /** One word of a trade may be chance, and three are not. */
    private void addRepeats() {
        int role = hash(REPEATED, outline.instruction.directs() ? 1 : 0);
        for (Cue cue : JARGON) {
            int count = 0;
            for (int i = 0; i < outline.length && count < MAX_COUNT; i++) {
                if (cue.in(outline.cuesAt[i]) && ++count > 1) {
                    each(hash(role, count), cue.bit());
                }
            }
        }
    }

    /** Each cue with its neighbours, so that "into French" teaches "into Thai". */
    private void addSequence() {
        int previousCue = 0;
        int previous = 0;
        int i = outline.instruction.start();
        int end = Math.min(outline.instruction.end(), i + SEQUENCE_REACH);
        while (i < end) {
            if (outline.text[i] == ' ' || outline.quoted[i]) {
                i++;
                continue;
            }
            long cues = outline.cuesAt[i];
            int next = Tokenizer.end(outline.text, cues == 0 ? i : outline.phraseEnd(i, end) - 1, end);
            int token = cues == 0 ? Tokenizer.hash(outline.text, i, next) : Long.hashCode(cues * 0x9E3779B97F4A7C15L);
            if (cues != 0 || previous == previousCue) {
                vector.add(hash(hash(SEQUENCE, previous), token));
            }
            if (cues != 0) {
                vector.add(hash(hash(SEQUENCE, previousCue), ~token));
                previousCue = token;
            }
            previous = token;
            i = next;
        }
    }

    private void each(int role, long cues) {
        for (long rest = cues; rest != 0; rest &= rest - 1) {
            vector.add(hash(role, Long.numberOfTrailingZeros(rest)));
        }
    }
}
