AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Toolroll, a serverless platform for AI agents that you can audit by reading.

# This file is the whole deployment and the only routing table: `toolroll dev` reads it too.

Parameters:
  AdminKeySha256:
    Type: String
    AllowedPattern: "[0-9a-f]{64}"
    Description: The SHA-256 of the admin key, which manages projects. The key itself never reaches AWS.
  ProviderBaseUrl:
    Type: String
    Default: ""
    Description: A server with the Responses API. Empty means OpenAI.
  TextModel:
    Type: String
    Default: ""
    Description: Send every text code to this one provider id.
  HostedTools:
    Type: String
    Default: ""
    AllowedValues: ["", "true", "false"]
    Description: Whether the provider runs hosted tools. Empty means that only OpenAI does.
  AllowHosts:
    Type: String
    Default: ""
    Description: Comma-separated private hosts that tools may reach.
  WebAdapterLayer:
    Type: String
    Default: "753240598075:layer:LambdaAdapterLayerArm64:27"
    Description: The Lambda Web Adapter layer, from its account id on.

Globals:
  Function:
    Runtime: python3.13
    Architectures: [arm64]
    Handler: handler.handler
    MemorySize: 1024
    Timeout: 29
    Layers: [!Ref CoreLayer]
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      Variables:
        TOOLROLL_TABLE: !Ref Table
        TOOLROLL_BUCKET: !Ref Bucket
        TOOLROLL_PARAMETERS: !Sub /toolroll/${AWS::StackName}
        TOOLROLL_ADMIN_KEY_SHA256: !Ref AdminKeySha256
        OPENAI_BASE_URL: !Ref ProviderBaseUrl
        TOOLROLL_TEXT_MODEL: !Ref TextModel
        TOOLROLL_HOSTED_TOOLS: !Ref HostedTools
        TOOLROLL_ALLOW_HOSTS: !Ref AllowHosts

Resources:
  # Data. It outlives the stack, and any moment of the last 35 days can be restored.

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      NotificationConfiguration:
        EventBridgeConfiguration: {EventBridgeEnabled: true}
      CorsConfiguration: # The signature in the URL is the access check, whatever page it is used from.
        CorsRules:
          - {AllowedOrigins: ["*"], AllowedMethods: [GET, PUT], AllowedHeaders: ["*"]}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: 35}
            ExpiredObjectDeleteMarker: true
          - Status: Enabled
            Prefix: uploads/
            NoncurrentVersionExpiration: {NoncurrentDays: 1}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  # The front door. Only a regional REST API can stream a long turn.

  Api:
    Type: AWS::Serverless::Api
    Properties:
      StageName: live
      OpenApiVersion: 3.0.1
      EndpointConfiguration: {Type: REGIONAL}
      MethodSettings:
        - {ResourcePath: "/*", HttpMethod: "*", ThrottlingRateLimit: 200, ThrottlingBurstLimit: 400}
      GatewayResponses:
        MISSING_AUTHENTICATION_TOKEN: # the gateway's name for an unknown route
          StatusCode: "404"
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Not Found", "status": 404,
              "detail": "The API has no such route.", "remedy": "GET /openapi.json lists them all."}
        THROTTLED:
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Too Many Requests", "status": 429,
              "detail": "The API is over its rate limit.", "remedy": "Send the request again in a moment."}

  # Layers. Each holds what its requirements.in names, at the versions in requirements.txt.

  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  AgentLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/agent
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  ParsersLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/parsers
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  SandboxLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/sandbox
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  # The three steps that follow the creation of an agent.

  Creation:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: functions/creation/steps.asl.json
      DefinitionSubstitutions:
        Creation: !GetAtt CreationFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource: !GetAtt CreationFunction.Arn

  # Functions. A partition key starts with the kind of thing that it holds, so each role can say
  # which kinds its function may read and write.

  Authenticate:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["credential#*"]

  ListFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/list
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "history#*", "messages#*",
                     "profiles#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/messages/*"]
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/chats}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/apps}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/contacts}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/agents}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/profiles}}
        Messages: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}/messages"}}
        HistoryOfChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}/history"}}
        HistoryOfApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/apps/{id}/history"}}
        HistoryOfContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/contacts/{id}/history"}}
        HistoryOfAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/history"}}
        HistoryOfProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/profiles/{id}/history"}}

  GetFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/get
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}"}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/apps/{id}"}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/contacts/{id}"}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}"}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/profiles/{id}"}}

  CreateFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/create
      Layers: [!Ref SandboxLayer]
      Environment: {Variables: {TOOLROLL_CREATION: !Ref Creation}}
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "history#*", "profiles#*",
                     "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "files#*"]
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/chats}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/apps}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/contacts}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/agents}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/profiles}}

  UpdateFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/update
      Layers: [!Ref SandboxLayer]
      Environment: {Variables: {TOOLROLL_CREATION: !Ref Creation}}
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "history#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["history#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "profiles#*"]
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        PatchChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/chats/{id}"}}
        PatchApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/apps/{id}"}}
        PatchContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/contacts/{id}"}}
        PatchAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/agents/{id}"}}
        PatchProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/profiles/{id}"}}
        PutChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/chats/{id}"}}
        PutApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/apps/{id}"}}
        PutContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/contacts/{id}"}}
        PutAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/agents/{id}"}}
        PutProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/profiles/{id}"}}
        RestoreChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/chats/{id}/restore"}}
        RestoreApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/apps/{id}/restore"}}
        RestoreContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/contacts/{id}/restore"}}
        RestoreAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/agents/{id}/restore"}}
        RestoreProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/profiles/{id}/restore"}}
        RetryStep: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/agents/{id}/steps/{name}/retry"}}

  DeleteFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/delete
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["history#*", "messages#*", "purges#*", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["purges#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "files#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "listings", "messages#*",
                     "profiles#*", "purges#*", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["history#*", "messages#*", "shares#*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/agents/*", !Sub "${Bucket.Arn}/messages/*"]
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/chats/{id}"}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/apps/{id}"}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/contacts/{id}"}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/agents/{id}"}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/profiles/{id}"}}

  ShareFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/share
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*", "projects",
                     "shares#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["shares#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*", "shares#*"]
      Events:
        ShareChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/chats/{id}/shares"}}
        ShareApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/apps/{id}/shares"}}
        ShareContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/contacts/{id}/shares"}}
        ShareAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/agents/{id}/shares"}}
        ShareProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/profiles/{id}/shares"}}
        ListChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}/shares"}}
        ListApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/apps/{id}/shares"}}
        ListContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/contacts/{id}/shares"}}
        ListAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/shares"}}
        ListProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/profiles/{id}/shares"}}
        RevokeChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/chats/{id}/shares/{project}"}}
        RevokeApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/apps/{id}/shares/{project}"}}
        RevokeContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/contacts/{id}/shares/{project}"}}
        RevokeAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/agents/{id}/shares/{project}"}}
        RevokeProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/profiles/{id}/shares/{project}"}}

  MarketplaceFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/marketplace
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "listings", "projects", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["listings"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["listings", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "listings", "shares#*"]
      Events:
        Publish: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/marketplace}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/marketplace}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/marketplace/{id}"}}
        Unpublish: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/marketplace/{id}"}}
        Install: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/marketplace/{id}/install"}}
        Uninstall: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/marketplace/{id}/install"}}
        GetConsent: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/consent"}}
        GiveConsent: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/agents/{id}/consent"}}
        RevokeConsent: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/agents/{id}/consent"}}

  RunFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/run
      Handler: run.sh
      Timeout: 900
      EphemeralStorage: {Size: 2048}
      Layers:
        - !Ref AgentLayer
        - !Ref SandboxLayer
        - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${WebAdapterLayer}
      Environment:
        Variables:
          AWS_LAMBDA_EXEC_WRAPPER: /opt/bootstrap
          AWS_LWA_INVOKE_MODE: response_stream
          AWS_LWA_READINESS_CHECK_PROTOCOL: tcp
          PORT: "8080"
          TOOLROLL_CREATION: !Ref Creation # The assistant creates agents.
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "ledger#*",
                     "listings", "messages#*", "profiles#*", "projects", "receipt#*", "runs#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "messages#*",
                     "profiles#*", "projects", "receipt#*", "secrets#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "history#*",
                     "ledger#*", "messages#*", "profiles#*", "runs#*", "shares#*", "spend#*",
                     "totals#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "chats#*", "contacts#*", "files#*", "history#*", "ledger#*",
                     "messages#*", "profiles#*", "receipt#*", "runs#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "chats#*", "contacts#*", "messages#*", "profiles#*", "spend#*",
                     "totals#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource:
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        Run:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /v1/runs
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 900000
        Preview:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /v1/runs/preview
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000

  FilesFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/files
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*"]
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["files#*", "purges#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["files#*", "purges#*", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["files#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/files/*", !Sub "${Bucket.Arn}/uploads/*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/files/*"]
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        Create: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/files}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/files}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/files/{id}"}}
        Replace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/files/{id}"}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/files/{id}"}}
        Download: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/files/{id}/content"}}
        AgentImage: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/image"}}

  UploadedFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/uploaded
      Timeout: 300
      Environment: {Variables: {TOOLROLL_CREATION: !Ref Creation}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["files#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/uploads/*"]
            - Effect: Allow
              Action: [s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/files/*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/files/*", !Sub "${Bucket.Arn}/uploads/*"]
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        Upload:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.s3]
              detail-type: [Object Created]
              detail:
                bucket: {name: [!Ref Bucket]}
                object: {key: [{prefix: uploads/}]}

  CreationFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/creation
      Timeout: 840
      MemorySize: 2048
      EphemeralStorage: {Size: 4096}
      Layers: [!Ref AgentLayer, !Ref ParsersLayer]
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*", "ledger#*", "projects"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["spend#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ledger#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject, s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/agents/*"]
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
      Events:
        ExecutionDied:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail:
                stateMachineArn: [!Ref Creation]
                status: [FAILED, TIMED_OUT, ABORTED]

  ActivityFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/activity
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ledger#*", "messages#*", "projects", "runs#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ledger#*", "runs#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ledger#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/runs/*"]
      Events:
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/runs}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/runs/{id}"}}
        Cancel: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/runs/{id}/cancel"}}
        Usage: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/usage}}

  AccessFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/access
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*", "projects", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*", "projects"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["credential#*", "keys#*", "projects", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["projects"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["credential#*", "keys#*"]
      Events:
        CreateProject: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/projects}}
        ListProjects: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/projects}}
        GetProject: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/projects/{id}"}}
        UpdateProject: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/projects/{id}"}}
        CreateKey: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/keys}}
        ListKeys: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/keys}}
        RevokeKey: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/keys/{id}"}}

  SecretsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/secrets
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["secrets#*"]
            - Effect: Allow
              Action: [ssm:GetParameter, ssm:PutParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
      Events:
        Put: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/secrets/{name}"}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/secrets}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/secrets/{name}"}}

  AboutFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/about
      Layers: [!Ref AgentLayer] # for the run function's part of the OpenAPI document
      Events:
        Health: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /health}}
        Models: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/models}}
        OpenApi: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /openapi.json}}

Outputs:
  Url:
    Description: The base URL of the API.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
  ProviderKeyParameter:
    Description: Store the provider's API key here, as a SecureString.
    Value: !Sub /toolroll/${AWS::StackName}/openai-api-key
