package io.drover.routing.task;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.Parameter;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SolverType;
import io.drover.model.TaskType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;

/**
 * Trains the classifier's weights with liblinear, fitting each task against the rest.
 *
 * <p>It fits two models and averages them. The model that sees all features memorizes the examples' words and
 * underweights the cues, so the second model sees only the cues.
 */
final class ClassifierTrainer {
    private static final double FULL_MODEL_COST = 0.8;
    private static final double CUE_MODEL_COST = 0.3;
    private static final double TOLERANCE = 0.1;

    /** Scales the scores up, because the raw margins are about 1, which a softmax would turn into low confidence. */
    private static final double SCORE_SCALE = 2.5;

    /** The bias of a task that has no examples, which must never be predicted. */
    private static final float ABSENT_TASK_BIAS = -1e6f;

    private ClassifierTrainer() {}

    /** Trains the weights. The same examples in the same order give the same weights. */
    static ClassifierWeights train(List<LabelledPrompt> examples) {
        Linear.disableDebugOutput();
        List<SparseVector> vectors = examples.stream()
                .map(example -> FeatureExtractor.extract(example.text()))
                .toList();
        float[] bias = new float[ClassifierWeights.TASKS.size()];
        double[][] weights = new double[bias.length][FeatureExtractor.BUCKETS];
        for (int index = 0; index < bias.length; index++) {
            TaskType task = ClassifierWeights.TASKS.get(index);
            if (examples.stream().noneMatch(example -> example.task() == task)) {
                bias[index] = ABSENT_TASK_BIAS;
                continue;
            }
            double[] labels = examples.stream()
                    .mapToDouble(example -> example.task() == task ? 1 : -1)
                    .toArray();
            double[] fullModel = fit(vectors, labels, SparseVector::size, FULL_MODEL_COST);
            double[] cueModel = fit(vectors, labels, SparseVector::cueFeatureCount, CUE_MODEL_COST);
            Arrays.setAll(fullModel, i -> SCORE_SCALE * (fullModel[i] + cueModel[i]) / 2);
            System.arraycopy(fullModel, 0, weights[index], 0, FeatureExtractor.BUCKETS);
            bias[index] = (float) fullModel[FeatureExtractor.BUCKETS];
        }
        return ClassifierWeights.of(bias, weights);
    }

    /**
     * Fits a model to the first {@code featureCount} features of each vector, and returns its weights with the bias
     * last.
     */
    private static double[] fit(
            List<SparseVector> vectors, double[] labels, ToIntFunction<SparseVector> featureCount, double cost) {
        Problem problem = new Problem();
        problem.l = labels.length;
        problem.n = FeatureExtractor.BUCKETS + 1;
        problem.bias = 1;
        problem.y = labels;
        problem.x = vectors.stream()
                .map(vector -> row(vector, featureCount.applyAsInt(vector)))
                .toArray(Feature[][]::new);
        Parameter parameter = new Parameter(SolverType.L2R_L2LOSS_SVC_DUAL, cost, TOLERANCE);
        parameter.setRandom(new Random(0));
        Model model = Linear.train(problem, parameter);
        double[] fitted = model.getFeatureWeights();
        // Liblinear's weights are positive for whichever label it lists first.
        int sign = model.getLabels()[0];
        return Arrays.stream(fitted, 0, problem.n).map(weight -> sign * weight).toArray();
    }

    /** Converts a vector for liblinear, which needs indices that ascend from 1, with the bias last. */
    private static Feature[] row(SparseVector vector, int featureCount) {
        Feature[] row = new Feature[featureCount + 1];
        for (int i = 0; i < featureCount; i++) {
            row[i] = new FeatureNode(vector.bucket(i) + 1, vector.value(i));
        }
        row[featureCount] = new FeatureNode(FeatureExtractor.BUCKETS + 1, 1);
        Arrays.sort(row, Comparator.comparingInt(Feature::getIndex));
        return row;
    }
}
