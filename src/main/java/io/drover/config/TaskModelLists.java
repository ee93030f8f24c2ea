package io.drover.config;

import static java.util.Objects.requireNonNull;

import io.drover.common.Operation;
import io.drover.model.Deployment;
import io.drover.model.DeploymentFactory;
import io.drover.model.Model;
import io.drover.model.ModelCatalog;
import io.drover.model.ModelKind;
import io.drover.model.TaskType;
import io.drover.pricing.Price;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The models that {@code model: auto} chooses from for each type of task, best first. */
public final class TaskModelLists {
    /**
     * The {@code routing} section of the configuration.
     *
     * @param classifier a file of weights from the trainer, which replaces the built-in weights
     */
    public record Entry(@DefaultValue Tasks tasks, @Nullable Path classifier) {}

    /**
     * The configured model names for each task. A task that is left out gets a default list of the available models.
     */
    public record Tasks(
            @DefaultValue List<String> code,
            @DefaultValue List<String> summary,
            @DefaultValue List<String> qa,
            @DefaultValue List<String> math,
            @DefaultValue List<String> translation,
            @DefaultValue List<String> multimodal) {
        List<String> of(TaskType task) {
            return switch (task) {
                case CODE -> code;
                case SUMMARY -> summary;
                case QA -> qa;
                case MATH -> math;
                case TRANSLATION -> translation;
                case MULTIMODAL -> multimodal;
            };
        }
    }

    /**
     * A model that a default list may hold.
     *
     * @param outputRate null if the model's price says nothing of its strength. The price tables hold many old models
     *     that are both dear and weak, so only a configured price, or that of a model in the catalog's list, counts.
     */
    private record Candidate(
            Model model,
            @Nullable String catalogName,
            @Nullable BigDecimal outputRate) {
        static Candidate of(Model model, DeploymentFactory deployments) {
            Deployment first = model.deployments().get(0);
            String catalogName = deployments
                    .lookUp(first.provider(), first.baseModel(), model.name())
                    .catalogName();
            Price price = model.metadata().price();
            boolean comparable = price != null && (price.configured() || catalogName != null);
            return new Candidate(
                    model,
                    catalogName,
                    comparable ? requireNonNull(price).standard().output() : null);
        }
    }

    private final Map<TaskType, List<Model>> lists = new EnumMap<>(TaskType.class);

    /**
     * Builds the list for each task.
     *
     * @param resolve takes a setting's key and a model's name, and returns the model unless that name has a fault
     */
    TaskModelLists(
            Tasks configured,
            List<Model> models,
            ModelCatalog.AutoDefaults defaults,
            DeploymentFactory deployments,
            BiFunction<String, String, Optional<Model>> resolve) {
        List<Candidate> candidates = models.stream()
                .filter(model -> model.kind() == ModelKind.CHAT
                        && (model.metadata().price() == null || model.metadata().isPricedFor(Operation.GENERATE)))
                .map(model -> Candidate.of(model, deployments))
                .toList();
        for (TaskType task : TaskType.values()) {
            List<Model> named = configured.of(task).stream()
                    .flatMap(name -> resolve.apply("drover.routing.tasks." + task.label(), name).stream())
                    .toList();
            lists.put(task, distinct(named.isEmpty() ? defaultList(task, candidates, defaults) : named.stream()));
        }
    }

    public List<Model> of(TaskType task) {
        return lists.getOrDefault(task, List.of());
    }

    /** Returns the models of all lists, starting with those for general questions. */
    public List<Model> all() {
        return distinct(
                Stream.concat(of(TaskType.QA).stream(), lists.values().stream().flatMap(List::stream)));
    }

    /**
     * Orders the models for a task, with the catalog's preferred models first. The rest are ordered by price, which is
     * the only available measure of their strength.
     */
    private static Stream<Model> defaultList(
            TaskType task, List<Candidate> candidates, ModelCatalog.AutoDefaults defaults) {
        boolean hard = task == TaskType.CODE || task == TaskType.MATH || task == TaskType.MULTIMODAL;
        List<String> preferred = hard ? defaults.hard() : defaults.easy();
        Comparator<BigDecimal> byPrice = hard ? Comparator.reverseOrder() : Comparator.naturalOrder();
        return candidates.stream()
                .sorted(Comparator.<Candidate>comparingInt(candidate -> {
                            int rank = preferred.indexOf(candidate.catalogName());
                            return rank < 0 ? preferred.size() : rank;
                        })
                        .thenComparing(Candidate::outputRate, Comparator.nullsLast(byPrice)))
                .map(Candidate::model);
    }

    private static List<Model> distinct(Stream<Model> models) {
        Set<String> seen = new HashSet<>();
        return models.filter(model -> seen.add(model.name())).toList();
    }
}
