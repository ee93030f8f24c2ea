package io.drover.gateway.operation;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.ProviderRequest;
import io.drover.gateway.filter.attempt.RequestEditFilter;
import io.drover.gateway.filter.call.CaptureFilter;
import io.drover.gateway.filter.call.FormBodyFilter;
import io.drover.gateway.upload.Form;
import io.drover.gateway.upload.FormBody;
import io.drover.gateway.upload.FormJson;
import io.drover.model.Deployment;
import io.drover.provider.spi.ProviderRoute;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** The base of the handlers whose request is a multipart form, or else JSON. */
abstract class FormOperationHandler extends JsonOperationHandler {

    FormOperationHandler(Set<Operation> operations) {
        super(operations, Set.of(CaptureFilter.class, RequestEditFilter.class));
    }

    @Override
    public Class<? extends CallFilter> bodyReader(Operation operation) {
        return FormBodyFilter.class;
    }

    /** A form is sent whole, with the provider's name for the model and the deployment's {@code extra-body}. */
    @Override
    public void writeRequest(Attempt attempt, ProviderApi api) {
        Call call = attempt.call();
        Form form = call.body().form();
        if (form == null) {
            super.writeRequest(attempt, api);
            return;
        }
        Deployment deployment = attempt.target().deployment();
        String model = deployment.upstreamModel();
        ObjectNode extraBody = deployment.requestSettings().extraBody();
        Form sent = (extraBody == null ? form : FormJson.merge(form, extraBody)).withText("model", model);
        ProviderRoute route = new ProviderRoute(api, call.endpoint().operation(), model, call.summary().stream());
        attempt.setRequest(
                ProviderRequest.ofStreamed(deployment.provider(), route, new FormBody(sent), call.summary()));
    }

    /** Returns the request that the provider is sent, as JSON. */
    static byte[] sentAsJson(Attempt attempt) {
        return attempt.request().streamedBody() instanceof FormBody body
                ? FormJson.of(body.form())
                : attempt.request().bodyBytes();
    }
}
