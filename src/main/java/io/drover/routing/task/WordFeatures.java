package io.drover.routing.task;

import static io.drover.routing.task.FeatureExtractor.hash;

/** Adds tokens and token pairs as features, once for the instruction and separately for the whole excerpt. */
record WordFeatures(ClauseSplitter splitter, SparseVector vector) {
    // These roles are negative, so that they differ from the roles in CueFeatures.
    private static final int INSTRUCTION = -1;
    private static final int ANYWHERE = -2;

    /** Only this many characters are read from each end of a long instruction, which may run on into pasted text. */
    private static final int CHARS_PER_END = 60;

    /** @param restWeight the weight of the text outside the instruction */
    void add(float restWeight) {
        int start = splitter.instruction.start();
        int end = splitter.instruction.end();
        if (end - start <= 2 * CHARS_PER_END) {
            add(INSTRUCTION, start, end);
        } else {
            add(INSTRUCTION, start, start + CHARS_PER_END);
            add(INSTRUCTION, end - CHARS_PER_END, end);
        }
        vector.endGroupWithNorm(1.3f);
        add(ANYWHERE, 0, splitter.length);
        vector.endGroupWithNorm(1.3f * restWeight);
    }

    private void add(int role, int start, int end) {
        int previous = 0;
        int i = start;
        while (i < end) {
            int next = Tokenizer.tokenEnd(splitter.text, i, end);
            if (splitter.text[i] != ' ' && (role == ANYWHERE || !splitter.quoted[i])) {
                int token = Tokenizer.hash(splitter.text, i, next);
                vector.add(hash(role, token));
                vector.add(hash(hash(role, previous), token));
                previous = token;
            }
            i = next;
        }
    }
}
