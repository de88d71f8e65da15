"""Energy, fuel, efficiency and economy from gas exchange. VO2 and VCO2 are in mL/min.

Energy and fuel follow Péronnet and Massicotte (1991), Can J Sport Sci 16(1), 23-29, which leaves
protein out.
"""


def energy(vo2: float, vco2: float) -> float:
    """In kJ/min."""
    return (16.89 * vo2 + 4.84 * vco2) / 1000


def fat(vo2: float, vco2: float) -> float:
    """In g/min."""
    return max(1.695 * vo2 - 1.701 * vco2, 0) / 1000


def carbohydrate(vo2: float, vco2: float) -> float:
    """In g/min."""
    return max(4.585 * vco2 - 3.226 * vo2, 0) / 1000


def efficiency(watts: float, kj_per_minute: float) -> float:
    """Gross efficiency in percent."""
    return 100 * watts / (kj_per_minute * 1000 / 60)


def economy(vo2_per_kg: float, kmh: float) -> float:
    """In mL/kg/km."""
    return 60 * vo2_per_kg / kmh
