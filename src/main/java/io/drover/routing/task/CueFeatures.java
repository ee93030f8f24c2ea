package io.drover.routing.task;

import static io.drover.routing.task.FeatureExtractor.hash;

import java.util.List;

/**
 * Adds the features that generalize to unseen wording: which {@link CuePhraseKind}s occur, where they occur, and in
 * which combinations.
 */
record CueFeatures(ClauseSplitter splitter, SparseVector vector) {
    // Each role is a hash seed, so the same cue is a different feature in each role.
    private static final int ANYWHERE = 1;
    private static final int INSTRUCTION = 2;
    private static final int ENDS = 3;
    private static final int REQUESTS = 4;
    private static final int OPENING = 5;
    private static final int SEQUENCE = 6;
    private static final int LAYOUT = 7;
    private static final int PASTED_TEXT = 8;
    private static final int PAIR = 9;
    private static final int NUMBERS = 10;
    private static final int IDENTIFIERS = 11;
    private static final int REPEATED = 12;

    private static final int MAX_COUNT = 4;
    private static final int MAX_SEQUENCE_CHARS = 240;

    private static final long CALCULATION_CUES =
            CuePhraseKind.setOf(CuePhraseKind.QUANTITY, CuePhraseKind.ARITHMETIC, CuePhraseKind.CALCULATE);
    private static final long PASTED_TEXT_CUES =
            CuePhraseKind.setOf(CuePhraseKind.SYNTAX, CuePhraseKind.NOTATION, CuePhraseKind.QUANTITY);
    private static final List<CuePhraseKind> JARGON = List.of(
            CuePhraseKind.PROGRAMMING,
            CuePhraseKind.TECHNICAL,
            CuePhraseKind.SYNTAX,
            CuePhraseKind.MATHEMATICS,
            CuePhraseKind.ARITHMETIC,
            CuePhraseKind.NOTATION);

    /** @param restWeight the weight of the text outside the instruction */
    void add(float restWeight) {
        addEachCue(INSTRUCTION, splitter.instruction.cues());
        vector.endGroupWithValue(0.4f);

        List<PromptClause> clauses = splitter.clauses;
        long anywhere = 0;
        long requests = 0;
        for (PromptClause clause : clauses) {
            anywhere |= clause.cues();
            requests |= clause.isRequestOrQuestion() ? clause.cues() : 0;
        }
        addEachCue(ANYWHERE, anywhere);
        addEachCue(REQUESTS, requests);
        addEachCue(ENDS, clauses.get(0).cues() | clauses.get(clauses.size() - 1).cues());
        vector.endGroupWithValue(0.3f * restWeight);

        addCombinations(anywhere);
        addRepeats();
        vector.endGroupWithValue(0.3f);

        addSequence();
        vector.endGroupWithValue(0.1f);
    }

    /**
     * Adds combinations of cues. A linear model cannot learn by itself that "translate" beside a programming language
     * asks for code.
     */
    private void addCombinations(long anywhere) {
        PromptClause instruction = splitter.instruction;
        long pastedCues = 0;
        int numbers = 0;
        boolean quotes = false;
        for (int i = 0; i < splitter.length; i++) {
            quotes |= splitter.quoted[i];
            numbers += splitter.text[i] == '0' ? 1 : 0;
            if (splitter.quoted[i] || i < instruction.start() || i >= instruction.end()) {
                pastedCues |= splitter.cuesAt[i];
            }
        }
        int layout = hash(LAYOUT, splitter.clauses.size() > 1 ? 2 : quotes ? 1 : 0);
        vector.add(layout);
        addEachCue(layout, instruction.cues());
        int numberFeature = hash(NUMBERS, Math.min(numbers, MAX_COUNT));
        vector.add(numberFeature);
        addEachCue(numberFeature, anywhere & CALCULATION_CUES);
        vector.add(hash(IDENTIFIERS, Math.min(splitter.identifierJoints, 2)));
        addEachCue(OPENING, instruction.openingCues());
        for (long cues = instruction.cues(); cues != 0; cues &= cues - 1) {
            int cue = Long.numberOfTrailingZeros(cues);
            addEachCue(hash(PAIR, cue), cues & (cues - 1));
            addEachCue(hash(PASTED_TEXT, cue), pastedCues & PASTED_TEXT_CUES);
        }
    }

    /** Adds features for repeated jargon. One technical term may be chance, but three are not. */
    private void addRepeats() {
        int role = hash(REPEATED, splitter.instruction.isInstructionAboutText() ? 1 : 0);
        for (CuePhraseKind cue : JARGON) {
            int count = 0;
            for (int i = 0; i < splitter.length && count < MAX_COUNT; i++) {
                if (cue.isIn(splitter.cuesAt[i]) && ++count > 1) {
                    addEachCue(hash(role, count), cue.bit());
                }
            }
        }
    }

    /** Adds each cue paired with its neighbours, so that an example with "into French" also teaches "into Thai". */
    private void addSequence() {
        int previousCue = 0;
        int previous = 0;
        int i = splitter.instruction.start();
        int end = Math.min(splitter.instruction.end(), i + MAX_SEQUENCE_CHARS);
        while (i < end) {
            if (splitter.text[i] == ' ' || splitter.quoted[i]) {
                i++;
                continue;
            }
            long cues = splitter.cuesAt[i];
            int next = Tokenizer.tokenEnd(splitter.text, cues == 0 ? i : splitter.phraseEnd(i, end) - 1, end);
            int token = cues == 0 ? Tokenizer.hash(splitter.text, i, next) : Long.hashCode(cues * 0x9E3779B97F4A7C15L);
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

    private void addEachCue(int role, long cues) {
        for (long remaining = cues; remaining != 0; remaining &= remaining - 1) {
            vector.add(hash(role, Long.numberOfTrailingZeros(remaining)));
        }
    }
}
