package io.drover.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.drover.access.Spend;
import io.drover.config.Team;

/** A team and its spend, as the API shows them. */
public record TeamView(@JsonUnwrapped Team team, Spend spend) {}
