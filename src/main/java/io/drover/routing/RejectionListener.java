package io.drover.routing;

import io.drover.common.CallFailure;
import io.drover.model.Deployment;
import io.drover.model.Model;

/** Is told of each deployment that a plan leaves out because the request may not or cannot use it. */
@FunctionalInterface
public interface RejectionListener {
    RejectionListener NONE = (model, deployment, rejection) -> {};

    void onRejected(Model model, Deployment deployment, CallFailure rejection);
}
