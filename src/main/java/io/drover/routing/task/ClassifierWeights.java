package io.drover.routing.task;

import io.drover.model.TaskType;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/** Holds the classifier's weights, one byte for each feature bucket and task, and reads and writes the weights file. */
final class ClassifierWeights {
    /** The order of the scores, and of a bucket's weights in the file. */
    static final List<TaskType> TASKS =
            List.of(TaskType.QA, TaskType.CODE, TaskType.SUMMARY, TaskType.MATH, TaskType.TRANSLATION);

    private static final byte[] MAGIC = "drover task weights\n".getBytes(StandardCharsets.US_ASCII);
    private static final int TASK_COUNT = TASKS.size();
    private static final int WEIGHT_COUNT = FeatureExtractor.BUCKETS * TASK_COUNT;

    private final float[] bias;
    private final float scale;

    /**
     * The weights, stored as signed square roots. Most weights are near zero, and a linear scale would round them to
     * zero.
     */
    private final byte[] roots;

    private ClassifierWeights(float[] bias, float scale, byte[] roots) {
        this.bias = bias;
        this.scale = scale;
        this.roots = roots;
    }

    /** @param byTask a row of {@link FeatureExtractor#BUCKETS} weights for each of {@link #TASKS} */
    static ClassifierWeights of(float[] bias, double[][] byTask) {
        double largest = Arrays.stream(byTask)
                .flatMapToDouble(Arrays::stream)
                .map(Math::abs)
                .reduce(Float.MIN_NORMAL, Math::max);
        float scale = (float) (largest / (Byte.MAX_VALUE * Byte.MAX_VALUE));
        byte[] roots = new byte[WEIGHT_COUNT];
        for (int i = 0; i < WEIGHT_COUNT; i++) {
            double weight = byTask[i % TASK_COUNT][i / TASK_COUNT];
            roots[i] = (byte) Math.round(Math.copySign(Math.sqrt(Math.abs(weight) / scale), weight));
        }
        return new ClassifierWeights(bias, scale, roots);
    }

    double[] score(SparseVector features) {
        double[] scores = new double[TASK_COUNT];
        for (int i = 0; i < features.size(); i++) {
            int row = features.bucket(i) * TASK_COUNT;
            float value = features.value(i);
            for (int task = 0; task < TASK_COUNT; task++) {
                int root = roots[row + task];
                scores[task] += value * (float) (root * Math.abs(root));
            }
        }
        for (int task = 0; task < TASK_COUNT; task++) {
            scores[task] = scores[task] * scale + bias[task];
        }
        return scores;
    }

    void write(OutputStream file) throws IOException {
        file.write(MAGIC);
        try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(file))) {
            out.writeInt(FeatureExtractor.fingerprint());
            for (float value : bias) {
                out.writeFloat(value);
            }
            out.writeFloat(scale);
            out.write(roots);
        }
    }

    static ClassifierWeights read(InputStream file, String name) throws IOException {
        if (!Arrays.equals(file.readNBytes(MAGIC.length), MAGIC)) {
            throw new IOException(name + " is not a weights file; `java -jar drover.jar train` writes one");
        }
        try (DataInputStream in = new DataInputStream(new GZIPInputStream(file))) {
            if (in.readInt() != FeatureExtractor.fingerprint()) {
                throw new IOException(name + " was trained by a Drover with other features; train it again");
            }
            float[] bias = new float[TASK_COUNT];
            for (int task = 0; task < TASK_COUNT; task++) {
                bias[task] = in.readFloat();
            }
            float scale = in.readFloat();
            byte[] roots = new byte[WEIGHT_COUNT];
            in.readFully(roots);
            // Gzip checks its checksum only when a read reaches the end.
            if (in.read() != -1) {
                throw new ZipException("too long");
            }
            return new ClassifierWeights(bias, scale, roots);
        } catch (EOFException | ZipException e) {
            throw new IOException(name + " is a weights file, but cut short or damaged", e);
        }
    }
}
