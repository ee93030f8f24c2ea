package io.drover.routing.task;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Model;
import de.bwaldvogel.liblinear.Parameter;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SolverType;
import io.drover.conversation.Task;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Fits one linear model a task, each against the rest, with liblinear. */
final class Trainer {
    private static final double COST = 0.5;
    private static final double TOLERANCE = 0.01;

    /** Margins are about 1, which a softmax would read as doubt. */
    private static final double SHARPNESS = 2.5;

    /** The score of a task that has no examples, which must never win. */
    private static final float NEVER = -1e6f;

    private Trainer() {}

    /** The same examples in the same order give the same weights. */
    static Weights train(List<Example> examples) {
        Linear.disableDebugOutput();
        Problem problem = new Problem();
        problem.l = examples.size();
        problem.n = Features.BUCKETS + 1;
        problem.bias = 1;
        problem.x = examples.stream().map(Trainer::row).toArray(Feature[][]::new);

        float[] bias = new float[Weights.TASKS.size()];
        double[][] weights = new double[bias.length][Features.BUCKETS];
        for (int index = 0; index < bias.length; index++) {
            Task task = Weights.TASKS.get(index);
            if (examples.stream().noneMatch(example -> example.task() == task)) {
                bias[index] = NEVER;
                continue;
            }
            problem.y = examples.stream()
                    .mapToDouble(example -> example.task() == task ? 1 : -1)
                    .toArray();
            Parameter parameter = new Parameter(SolverType.L2R_L2LOSS_SVC_DUAL, COST, TOLERANCE);
            parameter.setRandom(new Random(0));
            Model model = Linear.train(problem, parameter);
            double[] fitted = model.getFeatureWeights();
            // Liblinear's weights speak for the first of its labels.
            double scale = SHARPNESS * model.getLabels()[0];
            Arrays.setAll(weights[index], bucket -> scale * fitted[bucket]);
            bias[index] = (float) (scale * fitted[Features.BUCKETS]);
        }
        return Weights.of(bias, weights);
    }

    /** Liblinear wants indices that ascend from 1, with the bias last. */
    private static Feature[] row(Example example) {
        SparseVector vector = Features.of(example.text());
        Feature[] row = new Feature[vector.size() + 1];
        for (int i = 0; i < vector.size(); i++) {
            row[i] = new FeatureNode(vector.bucket(i) + 1, vector.value(i));
        }
        row[vector.size()] = new FeatureNode(Features.BUCKETS + 1, 1);
        Arrays.sort(row, Comparator.comparingInt(Feature::getIndex));
        return row;
    }
}
