package io.drover.gateway.call;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import java.util.Set;
import org.springframework.cloud.gateway.filter.GatewayFilter;

/**
 * What is particular to the calls of an operation: how their body is read, which filters they need, how the provider's
 * request is made, and how they are metered. Keys, limits, budgets, failover and the ledger are the same for all of them.
 */
public interface OperationHandler {

    Set<Operation> operations();

    /** Returns the filter that reads the body and gives the call its summary. It runs right after authentication. */
    Class<? extends CallFilter> bodyReader(Operation operation);

    /** Returns the filters that these calls pass beside those that every call does. The pipeline gives them their order. */
    default Set<Class<? extends GatewayFilter>> optionalFilters() {
        return Set.of();
    }

    /** Returns the model for a request that names none, or an empty string if a request must name one. */
    default String defaultModel(Call call) {
        return "";
    }

    /**
     * Sets the attempt's request, and the translator of its reply if that needs one.
     *
     * @param api the API through which the target offers the operation
     * @throws CallFailure if the target cannot take the request
     */
    void writeRequest(Attempt attempt, ProviderApi api);

    /** Returns the meter for the attempt's request, which is by now as it will be sent. */
    AttemptMeter meter(Attempt attempt);
}
