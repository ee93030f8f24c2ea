package io.drover.routing.task;

/** Turns a prompt into hashed features, the same way for training and for classifying. */
final class FeatureExtractor {
    static final int BUCKET_BITS = 18;
    static final int BUCKETS = 1 << BUCKET_BITS;

    /** Increase this version whenever feature extraction changes, so that older weights files are refused. */
    private static final int VERSION = 2;

    /** When a prompt has a clear instruction, the rest of it counts as pasted text and has this weight. */
    private static final float PASTED_TEXT_WEIGHT = 0.4f;

    private FeatureExtractor() {}

    static int fingerprint() {
        return hash(VERSION, CueMatcher.getInstance().fingerprint());
    }

    static SparseVector extract(String prompt) {
        ClauseSplitter splitter = new ClauseSplitter(new NormalizedPromptExcerpt(prompt));
        SparseVector vector = new SparseVector(Math.min(256 + 4 * splitter.length, 1536));
        float restWeight = splitter.instruction.isInstructionAboutText() ? PASTED_TEXT_WEIGHT : 1;
        new CueFeatures(splitter, vector).add(restWeight);
        vector.endCueFeatures();
        new WordFeatures(splitter, vector).add(restWeight);
        return vector;
    }

    static int hash(int seed, int value) {
        return (Integer.rotateLeft(seed * 0x9E3779B1, 13) ^ value) * 0x01000193;
    }
}
