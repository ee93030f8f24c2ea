package io.drover.catalog;

import io.drover.conversation.Task;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** What {@code model: auto} chooses from for each task, best first. */
public final class TaskLists {
    /** @param classifier a file of weights from the trainer, in place of the built-in ones */
    public record Entry(@DefaultValue Tasks tasks, @Nullable Path classifier) {}

    /** A task that is left out gets a list made from the models at hand. */
    public record Tasks(
            @DefaultValue List<String> code,
            @DefaultValue List<String> summary,
            @DefaultValue List<String> qa,
            @DefaultValue List<String> math,
            @DefaultValue List<String> translation,
            @DefaultValue List<String> multimodal) {
        List<String> of(Task task) {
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

    private final Map<Task, List<Model>> lists = new EnumMap<>(Task.class);

    /** @param resolve finds the model that a setting names, or throws */
    TaskLists(Tasks configured, List<Model> models, Catalog catalog, BiFunction<String, String, Model> resolve) {
        for (Task task : Task.values()) {
            List<Model> named = configured.of(task).stream()
                    .map(name -> resolve.apply("drover.routing.tasks." + task.label(), name))
                    .toList();
            lists.put(task, distinct(named.isEmpty() ? atHand(task, models, catalog).stream() : named.stream()));
        }
    }

    public List<Model> of(Task task) {
        return lists.getOrDefault(task, List.of());
    }

    /** Every model of any list, those for general questions first. */
    public List<Model> all() {
        return distinct(
                Stream.concat(of(Task.QA).stream(), lists.values().stream().flatMap(List::stream)));
    }

    /** The catalog's picks lead. Of the rest nothing is known but their price, so that stands for their strength. */
    private static List<Model> atHand(Task task, List<Model> models, Catalog catalog) {
        boolean hard = task == Task.CODE || task == Task.MATH || task == Task.MULTIMODAL;
        List<String> picks = hard ? catalog.auto().hard() : catalog.auto().easy();
        Comparator<BigDecimal> byPrice = hard ? Comparator.reverseOrder() : Comparator.naturalOrder();
        return models.stream()
                .filter(model ->
                        !model.facts().embedding() && (model.facts().price() == null || outputRate(model) != null))
                .sorted(Comparator.<Model>comparingInt(model -> {
                            int place = catalog.find(model.deployments().get(0).upstreamModel())
                                    .map(entry -> picks.indexOf(entry.name()))
                                    .orElse(-1);
                            return place < 0 ? picks.size() : place;
                        })
                        .thenComparing(TaskLists::outputRate, Comparator.nullsLast(byPrice)))
                .toList();
    }

    private static @Nullable BigDecimal outputRate(Model model) {
        Price price = model.facts().price();
        return price == null ? null : price.standard().output();
    }

    private static List<Model> distinct(Stream<Model> models) {
        Set<String> seen = new HashSet<>();
        return models.filter(model -> seen.add(model.name())).toList();
    }
}
