package io.drover.routing;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.PromptExcerpt;
import io.drover.config.ConfigFile;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.conversation.Modality;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.TaskType;
import io.drover.resilience.DeploymentRegistry;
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
public final class AutoRouter {
    public static final String NAME = "auto";
    private static final int MAX_REPORTED_REJECTIONS = 6;

    private final DeploymentRegistry deployments;
    private final Clock clock;
    private final SessionAffinity affinity = new SessionAffinity();
    private final TaskClassifier builtIn = TaskClassifier.builtIn();
    private volatile TaskClassifier classifier = builtIn;

    public AutoRouter(LiveConfig config, DeploymentRegistry deployments, Clock clock) {
        this.deployments = deployments;
        this.clock = clock;
        config.addListener(next -> {
            Path weights = next.settings().routing().classifier();
            TaskClassifier loaded = weights == null ? builtIn : loadClassifier(weights, next.file());
            return () -> classifier = loaded;
        });
    }

    /**
     * Determines the task. The caller's hint decides first, then any media in the request, and then the text of the
     * prompt.
     */
    public TaskClassifier.Prediction taskOf(RoutingRequest request, PromptExcerpt excerpt, List<String> reasons) {
        TaskType hint = request.hints().task();
        if (hint != null) {
            reasons.add("The task is " + hint.label() + ", as x-drover-task says.");
            return new TaskClassifier.Prediction(hint, 1);
        }
        if (request.modalities().stream().anyMatch(modality -> modality != Modality.TEXT)) {
            reasons.add("The task is multimodal, since the request holds media.");
            return new TaskClassifier.Prediction(TaskType.MULTIMODAL, 1);
        }
        TaskClassifier.Prediction prediction =
                classifier.classify(request.session() == null ? excerpt.latestText() : excerpt.openingText());
        reasons.add("The task is " + prediction.task().label() + ", judged by the "
                + (request.session() == null ? "latest user message." : "session's first message."));
        return prediction;
    }

    /**
     * Remembers the model that answered, so that later calls of the same session or tool loop stay on it.
     *
     * @param storedId the id under which the provider stored the reply, if it did
     */
    public void onAnswered(AutoChoice choice, String caller, Model model, @Nullable String storedId) {
        if (!choice.affinityKey().isEmpty() && !choice.keptByAffinity()) {
            affinity.remember(choice.affinityKey(), model);
        }
        if (storedId != null) {
            affinity.remember(SessionAffinity.keyOfStoredResponse(caller, storedId), model);
        }
    }

    /** @throws CallFailure if no model may or can take the call */
    AutoChoice choose(ConfigSnapshot snapshot, RoutingRequest request) {
        if (request.operation().isEmbedding()) {
            throw FailureKind.BAD_REQUEST.because(
                    "auto makes no embeddings, since the vectors of two models do not mix. Name a model.");
        }
        if (!request.operation().isConversational()) {
            throw FailureKind.BAD_REQUEST.because("auto chooses only among models for conversations. Name a model.");
        }
        PromptExcerpt excerpt = request.excerpt().get();
        List<String> reasons = new ArrayList<>();
        TaskClassifier.Prediction prediction = taskOf(request, excerpt, reasons);
        List<CallFailure> rejections = new ArrayList<>();
        List<ModelCandidate> listed = candidates(snapshot.taskModels().of(prediction.task()), request, rejections);
        rejections.stream().limit(MAX_REPORTED_REJECTIONS).forEach(rejection -> reasons.add(rejection.getMessage()));
        if (listed.isEmpty()) {
            listed = candidates(snapshot.taskModels().all(), request, rejections);
            reasons.add("No model of the task's list can take the call, so those of the other lists were looked at.");
        }
        if (listed.isEmpty()) {
            throw noModelFailure(rejections);
        }
        String affinityKey = SessionAffinity.keyOf(request, excerpt);
        ModelCandidate affinityModel = affinity.modelOf(affinityKey, request, excerpt)
                .flatMap(snapshot.modelNames()::find)
                .flatMap(match -> candidates(List.of(match.model()), request, rejections).stream()
                        .findFirst())
                .orElse(null);
        List<ModelCandidate> order = ModelRanking.rank(listed, affinityModel, request.hints(), reasons);
        return new AutoChoice(
                prediction.task(),
                prediction.confidence(),
                order.stream().map(ModelCandidate::model).toList(),
                reasons,
                affinityKey,
                order.get(0).equals(affinityModel));
    }

    private List<ModelCandidate> candidates(List<Model> models, RoutingRequest request, List<CallFailure> rejections) {
        Instant now = clock.instant();
        List<ModelCandidate> candidates = new ArrayList<>();
        for (Model model : models) {
            List<Deployment> usable = model.deployments().stream()
                    .filter(deployment -> deployment.canary() == null
                            && TargetEligibility.findRejection(model, deployment, request)
                                    .isEmpty())
                    .toList();
            if (!usable.isEmpty()) {
                candidates.add(ModelCandidate.of(model, usable, request, deployments, now));
            } else {
                rejections.add(TargetEligibility.rejectionOf(model, request));
            }
        }
        return candidates;
    }

    /** Selects the rejection to report. A problem with the request is preferred to a restriction on the key. */
    private static CallFailure noModelFailure(List<CallFailure> rejections) {
        return rejections.stream()
                .min(Comparator.comparingInt(rejection -> rejection.kind().status()))
                .map(rejection -> rejection.mapText(why -> "auto has no model for this call. " + why))
                .orElseGet(() -> FailureKind.UNKNOWN_MODEL.because(
                        "auto has no model to choose from. List some under models in the configuration."));
    }

    /** Loads the weights that {@code routing.classifier} names. This method blocks. */
    public static TaskClassifier loadClassifier(Path weights, ConfigFile file) {
        try {
            return TaskClassifier.load(weights);
        } catch (IOException e) {
            throw file.error("drover.routing.classifier", "cannot be used. " + e.getMessage());
        }
    }
}
