package io.drover.provider.spi;

import java.util.Locale;

/** A setting that is part of the address of only some types of provider. */
public enum AddressSetting {
    API_VERSION,
    REGION,
    PROJECT,
    LOCATION;

    /** Returns the setting's name as the configuration spells it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
