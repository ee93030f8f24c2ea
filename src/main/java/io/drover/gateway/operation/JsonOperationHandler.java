package io.drover.gateway.operation;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptMeter;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.OperationHandler;
import io.drover.gateway.filter.call.RequestBodyFilter;
import java.util.Set;
import org.springframework.cloud.gateway.filter.GatewayFilter;

/** The base of the handlers whose request is JSON. By default it relays the request, and meters the reply in tokens. */
abstract class JsonOperationHandler implements OperationHandler {

    private final Set<Operation> operations;
    private final Set<Class<? extends GatewayFilter>> optionalFilters;

    JsonOperationHandler(Set<Operation> operations, Set<Class<? extends GatewayFilter>> optionalFilters) {
        this.operations = operations;
        this.optionalFilters = optionalFilters;
    }

    @Override
    public Set<Operation> operations() {
        return operations;
    }

    @Override
    public Class<? extends CallFilter> bodyReader(Operation operation) {
        return RequestBodyFilter.class;
    }

    @Override
    public Set<Class<? extends GatewayFilter>> optionalFilters() {
        return optionalFilters;
    }

    @Override
    public void writeRequest(Attempt attempt, ProviderApi api) {
        attempt.setRequest(ProviderRequests.relayed(attempt, api));
    }

    @Override
    public AttemptMeter meter(Attempt attempt) {
        return TokenMeter.of(attempt);
    }
}
