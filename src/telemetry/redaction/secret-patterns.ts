/** Not inside a word, except right after an escape such as `\n` in raw argument text. */
const START = String.raw`(?:(?<![A-Za-z\d_-])|(?<=\\[nrt]))`;

/** One word of a shell command, quoted or not. */
const ARGUMENT = String.raw`(?<=')[^'\n]{1,200}|(?<=")[^"\n\\]{1,200}|[^\s"'\\]+`;
const OPENING = String.raw`(?:\\?["'])?`;

/** Programs that take a password after a flag that has another meaning elsewhere. */
const PASSWORD_FLAGS = [
  ["mysql|mysqldump|mysqladmin|mariadb|7z|7za|unrar", "-p"],
  ["mongo|mongosh|mongodump|mongorestore|(?:docker|podman|helm registry|az|oc|cf) login", "-p +"],
  ["redis-cli|valkey-cli", "-a +"],
  ["sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool", "-P +"],
  ["ldap(?:search|add|modify|delete)", "-w +"],
  ["ssh-keygen", "-[NP] +"],
];

const TOKENS = [
  "(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)((?:[^-]|-(?!----))+)",
  String.raw`${START}((?:sk|pk|rk)[-_](?:ant-|proj-|live_|test_)?)((?=[\w-]{0,40}[\dA-Z])[\w-]{16,}|[a-z]{20,})`,
  String.raw`${START}(gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|whsec_|shpat_|dop_v1_|gsk_|xai-|ntn_|pplx-|r8_|tvly-|nvapi-|dckr_pat_|glrt-|sb_secret_|GOCSPX-|ATATT|hvs\.|AGE-SECRET-KEY-|sbp_|lin_api_|AIza|ya29\.|SG\.)([\w.-]{18,})`,
  String.raw`${START}(xox[abeprs]-|xapp-)([\w-]{10,})`,
  String.raw`${START}(AKIA|ASIA)([A-Z\d]{16})`,
  String.raw`${START}(eyJ)([\w-]{6,}\.[\w-]{6,}\.[\w-]*)`,
  String.raw`${START}([Bb]earer +)((?=[\w.~+/-]{0,40}[\dA-Z._-])[\w.~+/-]{8,}=*|[a-z]{16,})`,
  String.raw`${START}(Basic +)((?=[A-Za-z+/]{0,40}[\d=]|[a-z]*[A-Z][a-z]*[A-Z])[A-Za-z\d+/]{8,}=*)`,
];

const IN_ADDRESSES = [
  // The user may be an e-mail address. In `git@host:owner/repo@tag` there is no password.
  String.raw`(:\/\/(?!git@)[^\s:/"]{0,100}:)(?!\d+\/)((?:(?!:\/\/)[^\s"]){1,4000})(?=@)`,
  String.raw`(\b\w{1,40}:)([^\s"':]{1,100})(?=@(?:tcp|unix)\()`,
  String.raw`(:\/\/)([\w-]{16,200})(?=@)`,
  String.raw`(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]+)`,
  String.raw`([?&](?:key|sig|signature|X-Amz-Signature)=)([^\s&"'\\]{8,})`,
  String.raw`(api\.telegram\.org\/bot\d{1,20}:)([\w-]+)`,
];

const IN_COMMANDS = [
  ...PASSWORD_FLAGS.map(
    ([programs, flag]) => String.raw`(\b(?:${programs})(?= )[^\n|;&]{0,200}? ${flag}${OPENING})(${ARGUMENT})`,
  ),
  String.raw`(\bsshpass -p *${OPENING})(${ARGUMENT})`,
  String.raw`(\s(?:-u|--user|--proxy-user) +["']?[^\s:"']{1,100}:)([^\s"'\\]+)`,
  String.raw`(\bhtpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,100} ${OPENING})(${ARGUMENT})`,
  String.raw`(\becho (?:-n )?)([^|\n]{1,200})(?=\|[^|\n]{0,100}?(?:sudo -S|chpasswd|--password-stdin|--with-token))`,
  // A line of .netrc.
  String.raw`(\bmachine \S{1,200}\s{1,20}login \S{1,100}\s{1,20}password )([^\s"\\]+)`,
  String.raw`(\bIDENTIFIED BY )(?!PASSWORD|RANDOM)(\w+)`,
];

const IN_SQL = String.raw`(\b(?:identified(?: with \w{1,40})? (?:by|as)\s{1,20}\\?["']|password(?: for \S{1,100} ?=)?(?: +|\()[EN]?'))((?:[^'"\\]|''|["\\](?=\w)){1,200})`;

/** In each pattern the first group is a public prefix and the second the secret. */
export const SECRET_SHAPES: readonly RegExp[] = [
  ...[...TOKENS, ...IN_ADDRESSES, ...IN_COMMANDS].map((source) => new RegExp(source, "g")),
  new RegExp(IN_SQL, "gi"),
];
