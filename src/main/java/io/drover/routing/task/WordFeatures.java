package io.drover.routing.task;

import static io.drover.routing.task.FeatureExtractor.hash;

/** The tokens and pairs of tokens in the instruction, and apart from them those of the whole window. */
record WordFeatures(ClauseSplitter outline, SparseVector vector) {
    // Negative, to stay clear of the roles in CueFeatures.
    private static final int INSTRUCTION = -1;
    private static final int ANYWHERE = -2;

    /** Characters read from each end of an instruction that runs on into its material. */
    private static final int REACH = 60;

    /** @param rest how much the text outside the instruction counts */
    void add(float rest) {
        int start = outline.instruction.start();
        int end = outline.instruction.end();
        if (end - start <= 2 * REACH) {
            add(INSTRUCTION, start, end);
        } else {
            add(INSTRUCTION, start, start + REACH);
            add(INSTRUCTION, end - REACH, end);
        }
        vector.weighTogether(1.3f);
        add(ANYWHERE, 0, outline.length);
        vector.weighTogether(1.3f * rest);
    }

    private void add(int role, int start, int end) {
        int previous = 0;
        int i = start;
        while (i < end) {
            int next = Tokenizer.end(outline.text, i, end);
            if (outline.text[i] != ' ' && (role == ANYWHERE || !outline.quoted[i])) {
                int token = Tokenizer.hash(outline.text, i, next);
                vector.add(hash(role, token));
                vector.add(hash(hash(role, previous), token));
                previous = token;
            }
            i = next;
        }
    }
}
