package io.drover.provider.spi;

/** Changes a request in a dialect's usual form into the form that one route of a provider takes. */
@FunctionalInterface
public interface RequestEditor {

    /** @throws CallFailure if the route cannot take the request */
    void edit(OutgoingRequest request);
}
