package io.drover.gateway.operation;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.media.ImageReplyScanner;
import io.drover.dialect.media.ImageRequest;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptMeter;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.filter.call.FormBodyFilter;
import io.drover.gateway.filter.call.RequestBodyFilter;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Handles the calls that make images from a prompt, and from other images too if they edit. */
@Component
final class ImageHandler extends FormOperationHandler {
    private static final String DEFAULT_MODEL = "gpt-image-2";

    private final ParseMemoryBudget parseMemory;

    ImageHandler(ParseMemoryBudget parseMemory) {
        super(Set.of(Operation.GENERATE_IMAGE, Operation.EDIT_IMAGE));
        this.parseMemory = parseMemory;
    }

    @Override
    public Class<? extends CallFilter> bodyReader(Operation operation) {
        return operation == Operation.EDIT_IMAGE ? FormBodyFilter.class : RequestBodyFilter.class;
    }

    @Override
    public String defaultModel(Call call) {
        return DefaultModels.firstOfKind(call, DEFAULT_MODEL);
    }

    @Override
    public void writeRequest(Attempt attempt, ProviderApi api) {
        if (GeminiImageTranslator.isNeededBy(attempt)) {
            GeminiImageTranslator.writeRequest(attempt, api, parseMemory);
        } else {
            super.writeRequest(attempt, api);
        }
    }

    @Override
    public AttemptMeter meter(Attempt attempt) {
        if (GeminiImageTranslator.isNeededBy(attempt)) {
            return GeminiImageTranslator.meter(attempt);
        }
        byte[] body = sentAsJson(attempt);
        ImageRequest request = attempt.call().endpoint().operation() == Operation.EDIT_IMAGE
                ? ImageRequest.ofEdit(body)
                : ImageRequest.ofJson(body, body.length, 0);
        return new MediaMeter(attempt, new ImageReplyScanner(request.count()), request);
    }
}
