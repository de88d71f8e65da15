from stagewise.analyses.agreement.settings import AgreementSettings
from stagewise.analyses.change.settings import ChangeSettings
from stagewise.analyses.describe.settings import DescribeSettings
from stagewise.analyses.logistic.settings import LogisticSettings
from stagewise.analyses.polynomial.settings import PolynomialSettings
from stagewise.analyses.reliability.settings import ReliabilitySettings
from stagewise.analyses.trend.settings import TrendSettings

ModelSettings = (
    LogisticSettings
    | TrendSettings
    | PolynomialSettings
    | ChangeSettings
    | ReliabilitySettings
    | DescribeSettings
    | AgreementSettings
)
