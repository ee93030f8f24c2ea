package io.drover.routing.task;

/** Turns a prompt into hashed features, the same way for training and for classifying. */
final class Features {
    static final int BITS = 18;
    static final int BUCKETS = 1 << BITS;

    /** Raise it with any change to what a prompt's features are, so that older weights are refused. */
    private static final int VERSION = 1;

    private static final int PRIME = 0x01000193;

    private Features() {}

    static int fingerprint() {
        return VERSION * PRIME + Lexicon.load().fingerprint();
    }

    static SparseVector of(String prompt) {
        Outline outline = new Outline(new Window(prompt));
        SparseVector vector = new SparseVector(256 + 3 * outline.length);
        long all = 0;
        for (Clause clause : outline.clauses) {
            all |= clause.cues();
        }
        cues(vector, 1, all);
        cues(vector, 2, outline.instruction.cues());
        vector.weighEach(0.4f);
        grams(vector, 3, outline.text, outline.instruction.start(), outline.instruction.end());
        vector.weighTogether(1);
        grams(vector, 4, outline.text, 0, outline.length);
        vector.weighTogether(1);
        return vector;
    }

    private static void cues(SparseVector vector, int zone, long cues) {
        for (long rest = cues; rest != 0; rest &= rest - 1) {
            vector.add(zone * PRIME + Long.numberOfTrailingZeros(rest));
        }
    }

    private static void grams(SparseVector vector, int zone, char[] text, int start, int end) {
        int previous = 0;
        int i = start;
        while (i < end) {
            char c = text[i++];
            if (c != ' ') {
                int token = c;
                while (Window.isLetter(c) && i < end && Window.isLetter(text[i])) {
                    token = (token * PRIME) ^ text[i++];
                }
                vector.add(token * PRIME + zone);
                vector.add(((previous * 0x9E3779B1) ^ token) * PRIME + zone);
                previous = token;
            }
        }
    }
}
