package io.drover.routing;

import io.drover.catalog.Deployment;
import io.drover.catalog.LiveConfig;
import io.drover.catalog.Model;
import io.drover.catalog.Snapshot;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.conversation.Gist;
import io.drover.conversation.Modality;
import io.drover.conversation.Task;
import io.drover.resilience.Fleet;
import io.drover.routing.task.TaskClassifier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Chooses the models for {@code model: auto}. */
@Component
public final class Auto {
    public static final String NAME = "auto";
    private static final int MOST_OBJECTIONS = 6;

    private final Fleet fleet;
    private final Clock clock;
    private final Threads threads = new Threads();
    private final TaskClassifier builtIn = TaskClassifier.builtIn();
    private volatile TaskClassifier classifier = builtIn;

    public Auto(LiveConfig config, Fleet fleet, Clock clock) {
        this.fleet = fleet;
        this.clock = clock;
        config.follow(next -> {
            TaskClassifier loaded = classifierOf(next);
            return () -> classifier = loaded;
        });
    }

    /** The hint, else the media, else the words. */
    public TaskClassifier.Guess taskOf(Demand demand, Gist gist, List<String> reasons) {
        Task hint = demand.wishes().task();
        if (hint != null) {
            reasons.add("The task is " + hint.label() + ", as x-drover-task says.");
            return new TaskClassifier.Guess(hint, 1);
        }
        if (demand.modalities().stream().anyMatch(modality -> modality != Modality.TEXT)) {
            reasons.add("The task is multimodal, since the request holds media.");
            return new TaskClassifier.Guess(Task.MULTIMODAL, 1);
        }
        TaskClassifier.Guess guess = classifier.classify(demand.session() == null ? gist.latest() : gist.opening());
        reasons.add("The task is " + guess.task().label() + ", judged by the "
                + (demand.session() == null ? "latest user message." : "session's first message."));
        return guess;
    }

    /**
     * Keeps the later calls of a session or tool loop on the model that answered its first.
     *
     * @param storedId by which the provider can continue the reply
     */
    public void answered(Choice choice, String caller, Model model, @Nullable String storedId) {
        if (!choice.thread().isEmpty() && !choice.staysOn()) {
            threads.remember(choice.thread(), model);
        }
        if (storedId != null) {
            threads.remember(Threads.ofStored(caller, storedId), model);
        }
    }

    /** @throws CallFailure if no model may or can take the call */
    Choice choose(Snapshot snapshot, Demand demand) {
        if (demand.operation().embeds()) {
            throw Failure.BAD_REQUEST.because(
                    "auto makes no embeddings, since the vectors of two models do not mix. Name a model.");
        }
        Gist gist = demand.gist().get();
        List<String> reasons = new ArrayList<>();
        TaskClassifier.Guess guess = taskOf(demand, gist, reasons);
        List<CallFailure> objections = new ArrayList<>();
        List<Candidate> listed = candidates(snapshot.tasks().of(guess.task()), demand, objections);
        objections.stream().limit(MOST_OBJECTIONS).forEach(objection -> reasons.add(objection.getMessage()));
        if (listed.isEmpty()) {
            listed = candidates(snapshot.tasks().all(), demand, objections);
            reasons.add("No model of the task's list can take the call, so those of the other lists were looked at.");
        }
        if (listed.isEmpty()) {
            throw refusal(objections);
        }
        String thread = Threads.of(demand, gist);
        Candidate began = threads.modelOf(thread, demand, gist)
                .flatMap(snapshot.names()::find)
                .flatMap(match -> candidates(List.of(match.model()), demand, objections).stream()
                        .findFirst())
                .orElse(null);
        List<Candidate> order = Ranking.of(listed, began, demand.wishes(), reasons);
        return new Choice(
                guess.task(),
                guess.confidence(),
                order.stream().map(Candidate::model).toList(),
                reasons,
                thread,
                order.get(0).equals(began));
    }

    private List<Candidate> candidates(List<Model> models, Demand demand, List<CallFailure> objections) {
        Instant now = clock.instant();
        List<Candidate> candidates = new ArrayList<>();
        for (Model model : models) {
            List<Deployment> usable = model.deployments().stream()
                    .filter(deployment -> deployment.canary() == null
                            && Objections.to(model, deployment, demand).isEmpty())
                    .toList();
            if (!usable.isEmpty()) {
                candidates.add(Candidate.of(model, usable, demand, fleet, now));
            } else {
                objections.add(Objections.to(model, demand));
            }
        }
        return candidates;
    }

    /** What is wrong with the request says more than what the key may not use. */
    private static CallFailure refusal(List<CallFailure> objections) {
        return objections.stream()
                .min(Comparator.comparingInt(objection -> objection.kind().status()))
                .map(objection -> objection.reworded(why -> "auto has no model for this call. " + why))
                .orElseGet(() -> Failure.UNKNOWN_MODEL.because(
                        "auto has no model to choose from. List some under models in the configuration."));
    }

    private TaskClassifier classifierOf(Snapshot snapshot) {
        Path weights = snapshot.settings().routing().classifier();
        try {
            return weights == null ? builtIn : TaskClassifier.load(weights);
        } catch (IOException e) {
            throw snapshot.file().fault("drover.routing.classifier", "cannot be used. " + e.getMessage());
        }
    }
}
